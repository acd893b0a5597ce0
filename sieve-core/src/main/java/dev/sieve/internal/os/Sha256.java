package dev.sieve.internal.os;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Objects;

/** SHA-256 by the system's OpenSSL, which needs no warming up, or else by the JDK. It can be used again after a digest. */
public abstract class Sha256 {
    private static final int DIGEST_BYTES = 32;

    private Sha256() {}

    public static Sha256 fastest() {
        return Platform.bindingsAllowed() && Calls.BOUND ? new ByLibcrypto() : ofJdk();
    }

    /** For a few bytes, which are hashed sooner than a library is loaded. */
    public static Sha256 ofJdk() {
        return new ByJdk();
    }

    /** Takes the first {@code length} bytes. */
    public abstract void update(byte[] bytes, int length);

    /** Takes some last bytes, and returns the digest. */
    public abstract byte[] digest(byte[] last);

    private static final class ByJdk extends Sha256 {
        private final MessageDigest state;

        ByJdk() {
            try {
                state = MessageDigest.getInstance("SHA-256");
            } catch (NoSuchAlgorithmException e) {
                throw new IllegalStateException("every JDK has SHA-256", e);
            }
        }

        @Override
        public void update(byte[] bytes, int length) {
            state.update(bytes, 0, length);
        }

        @Override
        public byte[] digest(byte[] last) {
            return state.digest(last);
        }
    }

    /** Calls follow SHA256_Init(3). Unlike an EVP context, this one holds no pointer, so nothing needs freeing. */
    private static final class ByLibcrypto extends Sha256 {
        private static final int CONTEXT_INTS = 28;

        private final int[] context = new int[CONTEXT_INTS];

        ByLibcrypto() {
            Libcrypto.check(Calls.SHA256_Init(context));
        }

        @Override
        public void update(byte[] bytes, int length) {
            Objects.checkFromIndexSize(0, length, bytes.length);
            Libcrypto.check(Calls.SHA256_Update(context, bytes, length));
        }

        @Override
        public byte[] digest(byte[] last) {
            update(last, last.length);
            byte[] digest = new byte[DIGEST_BYTES];
            Libcrypto.check(Calls.SHA256_Final(digest, context));
            Libcrypto.check(Calls.SHA256_Init(context));
            return digest;
        }
    }

    private static final class Calls {
        static final boolean BOUND = Libcrypto.bind(Calls.class);

        static native int SHA256_Init(int[] context);

        static native int SHA256_Update(int[] context, byte[] bytes, long length);

        static native int SHA256_Final(byte[] digest, int[] context);
    }
}
