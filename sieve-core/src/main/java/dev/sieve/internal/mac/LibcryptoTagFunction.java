package dev.sieve.internal.mac;

import static dev.sieve.internal.os.Libcrypto.check;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import dev.sieve.internal.os.Libcrypto;
import dev.sieve.internal.os.Platform;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Tags by the system's OpenSSL, which reads direct buffers where they lie. Calls follow EVP_EncryptInit(3). */
final class LibcryptoTagFunction implements TagFunction {

    private static final int EVP_CTRL_AEAD_GET_TAG = 0x10;
    private static final long NULL = 0;

    private static volatile boolean loaded;

    private final int[] ignoredLength = new int[1];
    private long context;

    private LibcryptoTagFunction(long context) {
        this.context = context;
    }

    static boolean load() {
        return Platform.bindingsAllowed() && Evp.BOUND;
    }

    static boolean isLoaded() {
        return loaded;
    }

    /** Returns null if the library is missing, or lacks the suite, as it may in FIPS mode. */
    static @Nullable TagFunction create(MacSuite suite, byte[] key) {
        if (!load()) return null;
        long context = Evp.EVP_CIPHER_CTX_new();
        if (context == NULL) return null;
        long cipher = suite == MacSuite.GMAC ? Evp.EVP_aes_256_gcm() : Evp.EVP_chacha20_poly1305();
        if (Evp.EVP_EncryptInit_ex(context, cipher, NULL, key, null) == 1) return new LibcryptoTagFunction(context);
        Evp.EVP_CIPHER_CTX_free(context);
        return null;
    }

    @Override
    public byte[] tag(byte[] nonce, byte[] header, ByteBuffer[] payload) {
        if (context == NULL) throw new IllegalStateException("closed");
        byte[] tag = new byte[TAG_BYTES];
        check(Evp.EVP_EncryptInit_ex(context, NULL, NULL, null, nonce));
        // With no output buffer, the input counts as associated data.
        check(Evp.EVP_EncryptUpdate(context, NULL, ignoredLength, header, header.length));
        for (ByteBuffer part : payload) {
            if (!part.hasRemaining()) continue;
            long address = Pointer.nativeValue(Native.getDirectBufferPointer(part)) + part.position();
            check(Evp.EVP_EncryptUpdate(context, NULL, ignoredLength, address, part.remaining()));
        }
        check(Evp.EVP_EncryptFinal_ex(context, tag, ignoredLength));
        check(Evp.EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_GET_TAG, TAG_BYTES, tag));
        return tag;
    }

    /** Freeing the context also wipes the key. */
    @Override
    public void close() {
        Evp.EVP_CIPHER_CTX_free(context);
        context = NULL;
    }

    private static final class Evp {
        static final boolean BOUND = bind();

        private static boolean bind() {
            loaded = Libcrypto.bind(Evp.class);
            return loaded;
        }

        static native long EVP_aes_256_gcm();

        static native long EVP_chacha20_poly1305();

        static native long EVP_CIPHER_CTX_new();

        static native void EVP_CIPHER_CTX_free(long context);

        static native int EVP_CIPHER_CTX_ctrl(long context, int command, int length, byte[] out);

        static native int EVP_EncryptInit_ex(
                long context, long cipher, long engine, byte @Nullable [] key, byte @Nullable [] nonce);

        static native int EVP_EncryptUpdate(long context, long out, int[] outLength, byte[] in, int length);

        static native int EVP_EncryptUpdate(long context, long out, int[] outLength, long in, int length);

        static native int EVP_EncryptFinal_ex(long context, byte[] out, int[] outLength);
    }
}
