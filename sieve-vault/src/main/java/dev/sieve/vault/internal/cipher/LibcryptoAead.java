package dev.sieve.vault.internal.cipher;

import static dev.sieve.internal.os.Libcrypto.check;

import dev.sieve.internal.os.Libcrypto;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** ChaCha20-Poly1305 and AES-GCM by the system's OpenSSL. Calls follow EVP_EncryptInit(3). */
final class LibcryptoAead extends Aead {
    private static final int EVP_CTRL_AEAD_GET_TAG = 0x10;
    private static final int EVP_CTRL_AEAD_SET_TAG = 0x11;
    private static final int ENCRYPT = 1;
    private static final int DECRYPT = 0;
    private static final long NULL = 0;

    private final long context;
    private final byte[] tag = new byte[TAG_BYTES];
    private final int[] ignoredLength = new int[1];

    private LibcryptoAead(Algorithm algorithm, long context) {
        super(algorithm);
        this.context = context;
    }

    /** Returns null if the library is missing, or lacks the cipher, as it may in FIPS mode. */
    static @Nullable Aead create(Algorithm algorithm, byte[] key) {
        if (!Evp.BOUND) return null;
        long context = Evp.EVP_CIPHER_CTX_new();
        if (context == NULL) return null;
        long cipher = algorithm == Algorithm.AES_256_GCM ? Evp.EVP_aes_256_gcm() : Evp.EVP_chacha20_poly1305();
        if (Evp.EVP_CipherInit_ex(context, cipher, NULL, key, null, ENCRYPT) == 1) {
            return new LibcryptoAead(algorithm, context);
        }
        Evp.EVP_CIPHER_CTX_free(context);
        return null;
    }

    @Override
    void encrypt(byte[] nonce, ByteBuffer plain, ByteBuffer sealed) {
        int length = plain.remaining();
        check(Evp.EVP_CipherInit_ex(context, NULL, NULL, null, nonce, ENCRYPT));
        if (length > 0) check(Evp.EVP_CipherUpdate(context, sealed, ignoredLength, plain, length));
        check(Evp.EVP_CipherFinal_ex(context, tag, ignoredLength)); // These ciphers have no last block to write.
        check(Evp.EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_GET_TAG, TAG_BYTES, tag));
        sealed.put(length, tag);
    }

    @Override
    boolean decrypt(byte[] nonce, ByteBuffer sealed, ByteBuffer plain) {
        int length = plain.remaining();
        sealed.get(length, tag);
        check(Evp.EVP_CipherInit_ex(context, NULL, NULL, null, nonce, DECRYPT));
        check(Evp.EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, TAG_BYTES, tag));
        if (length > 0) check(Evp.EVP_CipherUpdate(context, plain, ignoredLength, sealed, length));
        return Evp.EVP_CipherFinal_ex(context, tag, ignoredLength) == 1;
    }

    @Override
    public boolean isNative() {
        return true;
    }

    @Override
    void wipe() {
        Evp.EVP_CIPHER_CTX_free(context);
    }

    private static final class Evp {
        static final boolean BOUND = Libcrypto.bind(Evp.class);

        static native long EVP_aes_256_gcm();

        static native long EVP_chacha20_poly1305();

        static native long EVP_CIPHER_CTX_new();

        static native void EVP_CIPHER_CTX_free(long context);

        static native int EVP_CIPHER_CTX_ctrl(long context, int command, int length, byte[] data);

        static native int EVP_CipherInit_ex(
                long context, long cipher, long engine, byte @Nullable [] key, byte @Nullable [] nonce, int direction);

        static native int EVP_CipherUpdate(long context, ByteBuffer out, int[] outLength, ByteBuffer in, int length);

        static native int EVP_CipherFinal_ex(long context, byte[] out, int[] outLength);
    }
}
