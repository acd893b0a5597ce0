package dev.sieve.bench.ciphers;

import dev.sieve.internal.os.Platform;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.SecureRandom;
import java.util.List;
import java.util.Locale;

/** A block cipher under one key, by libgcrypt, the one common library that has them all. For one thread at a time. */
public final class Gcrypt implements AutoCloseable {
    /** The numbers are those of gcrypt.h. */
    public enum Kind {
        AES_256_ECB(9, ECB, 32, 16),
        AES_256_XTS(9, XTS, 64, 16),
        AES_256_CBC(9, CBC, 32, 16),
        AES_128_CBC(7, CBC, 16, 16),
        TWOFISH_256_CBC(10, CBC, 32, 16),
        SERPENT_256_CBC(306, CBC, 32, 16),
        CAST5_128_CBC(3, CBC, 16, 8);

        private final int algorithm;
        private final int mode;
        private final int keyBytes;
        private final int blockBytes;

        Kind(int algorithm, int mode, int keyBytes, int blockBytes) {
            this.algorithm = algorithm;
            this.mode = mode;
            this.keyBytes = keyBytes;
            this.blockBytes = blockBytes;
        }

        public byte[] newKey() {
            byte[] key = new byte[keyBytes];
            new SecureRandom().nextBytes(key);
            return key;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    private static final int ECB = 1;
    private static final int CBC = 3;
    private static final int XTS = 13;
    private static final long IN_PLACE = 0;

    private final Kind kind;
    private final long handle;
    private final ByteBuffer vector;

    /** Starts with an initialisation vector of zeros. */
    public Gcrypt(Kind kind, byte[] key) throws IOException {
        if (!isInstalled()) throw new IOException("measuring needs libgcrypt.so.20; install it");
        this.kind = kind;
        vector = ByteBuffer.allocate(kind.blockBytes).order(ByteOrder.LITTLE_ENDIAN);
        long[] opened = new long[1];
        check(Calls.gcry_cipher_open(opened, kind.algorithm, kind.mode, 0));
        handle = opened[0];
        check(Calls.gcry_cipher_setkey(handle, key, key.length));
    }

    public static boolean isInstalled() {
        return !Calls.VERSION.isEmpty();
    }

    public static String library() {
        return "libgcrypt " + Calls.VERSION;
    }

    /** Makes a sector's number the initialisation vector, as dm-crypt's plain64 does. */
    void startSector(long number) throws IOException {
        if (kind.mode != ECB)
            check(Calls.gcry_cipher_setiv(handle, vector.putLong(0, number).array(), kind.blockBytes));
    }

    /** Works in place on the whole blocks that remain of a direct buffer, and goes on from the last call. */
    public void encrypt(ByteBuffer blocks) throws IOException {
        check(Calls.gcry_cipher_encrypt(handle, blocks.slice(), blocks.remaining(), IN_PLACE, 0));
    }

    public void decrypt(ByteBuffer blocks) throws IOException {
        check(Calls.gcry_cipher_decrypt(handle, blocks.slice(), blocks.remaining(), IN_PLACE, 0));
    }

    private void check(int error) throws IOException {
        if (error != 0) throw new IOException("libgcrypt refused " + kind + " with error " + error);
    }

    @Override
    public void close() {
        Calls.gcry_cipher_close(handle);
    }

    private static final class Calls {
        /** Asking for the version is what starts the library. */
        static final String VERSION =
                Platform.bind(Calls.class, List.of("libgcrypt.so.20")) ? gcry_check_version(0) : "";

        static native String gcry_check_version(long leastVersion);

        static native int gcry_cipher_open(long[] handle, int algorithm, int mode, int flags);

        static native int gcry_cipher_setkey(long handle, byte[] key, long length);

        static native int gcry_cipher_setiv(long handle, byte[] vector, long length);

        static native int gcry_cipher_encrypt(long handle, ByteBuffer out, long outLength, long in, long inLength);

        static native int gcry_cipher_decrypt(long handle, ByteBuffer out, long outLength, long in, long inLength);

        static native void gcry_cipher_close(long handle);
    }
}
