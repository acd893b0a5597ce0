package dev.sieve.internal.os;

import static dev.sieve.internal.os.Libcrypto.check;

import java.nio.BufferOverflowException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One of OpenSSL's authenticated ciphers under one key. Calls follow EVP_EncryptInit(3). Used by one thread at a time.
 * Buffers are read and written where they lie, from position to limit, and are not advanced.
 */
public final class CipherContext implements AutoCloseable {
    public enum Cipher {
        AES_256_GCM,
        CHACHA20_POLY1305
    }

    private static final int TAG_BYTES = 16;
    private static final int EVP_CTRL_AEAD_GET_TAG = 0x10;
    private static final int EVP_CTRL_AEAD_SET_TAG = 0x11;
    private static final int ENCRYPT = 1;
    private static final int DECRYPT = 0;
    private static final long NULL = 0;

    private static volatile boolean loaded;

    private final int[] ignoredLength = new int[1];
    private final byte[] noLastBlock = new byte[TAG_BYTES];
    private long context;

    private CipherContext(long context) {
        this.context = context;
    }

    /** Loads the library, and says whether there is one. */
    public static boolean load() {
        return Platform.bindingsAllowed() && Evp.BOUND;
    }

    public static boolean isLoaded() {
        return loaded;
    }

    /** Returns null if the library is missing, or lacks the cipher, as it may in FIPS mode. */
    public static @Nullable CipherContext create(Cipher cipher, byte[] key) {
        if (!load()) return null;
        long context = Evp.EVP_CIPHER_CTX_new();
        if (context == NULL) return null;
        long method = cipher == Cipher.AES_256_GCM ? Evp.EVP_aes_256_gcm() : Evp.EVP_chacha20_poly1305();
        if (Evp.EVP_CipherInit_ex(context, method, NULL, key, null, ENCRYPT) == 1) return new CipherContext(context);
        Evp.EVP_CIPHER_CTX_free(context);
        return null;
    }

    public void startEncrypting(byte[] nonce) {
        check(Evp.EVP_CipherInit_ex(live(), NULL, NULL, null, nonce, ENCRYPT));
    }

    public void startDecrypting(byte[] nonce, byte[] tag) {
        check(Evp.EVP_CipherInit_ex(live(), NULL, NULL, null, nonce, DECRYPT));
        check(Evp.EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, tag.length, tag));
    }

    /** Adds data that is authenticated and not encrypted. */
    public void associate(ByteBuffer data) {
        update(data, null);
    }

    /** Encrypts or decrypts. */
    public void transform(ByteBuffer in, ByteBuffer out) {
        if (out.remaining() < in.remaining()) throw new BufferOverflowException();
        update(in, out.slice());
    }

    /** Returns the tag. */
    public byte[] finishEncrypting() {
        byte[] tag = new byte[TAG_BYTES];
        check(finish());
        check(Evp.EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_GET_TAG, TAG_BYTES, tag));
        return tag;
    }

    /** Says whether the tag was right. */
    public boolean finishDecrypting() {
        return finish() == 1;
    }

    /** Freeing the context also wipes the key. */
    @Override
    public void close() {
        Evp.EVP_CIPHER_CTX_free(context);
        context = NULL;
    }

    /** JNA is given slices, so that it makes no difference whether it heeds a position. */
    private void update(ByteBuffer in, @Nullable ByteBuffer out) {
        if (in.hasRemaining()) check(Evp.EVP_CipherUpdate(live(), out, ignoredLength, in.slice(), in.remaining()));
    }

    private int finish() {
        return Evp.EVP_CipherFinal_ex(live(), noLastBlock, ignoredLength);
    }

    private long live() {
        if (context == NULL) throw new IllegalStateException("the cipher is closed");
        return context;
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

        static native int EVP_CIPHER_CTX_ctrl(long context, int command, int length, byte[] data);

        static native int EVP_CipherInit_ex(
                long context, long cipher, long engine, byte @Nullable [] key, byte @Nullable [] nonce, int direction);

        static native int EVP_CipherUpdate(
                long context, @Nullable ByteBuffer out, int[] outLength, ByteBuffer in, int length);

        static native int EVP_CipherFinal_ex(long context, byte[] out, int[] outLength);
    }
}
