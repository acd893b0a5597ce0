package dev.sieve.vault.internal.cipher;

import dev.sieve.internal.os.CipherContext;
import dev.sieve.internal.os.CipherContext.Cipher;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** ChaCha20-Poly1305 and AES-GCM by the system's OpenSSL. */
final class LibcryptoAead extends Aead {
    private final CipherContext context;
    private final byte[] tag = new byte[TAG_BYTES];

    private LibcryptoAead(Algorithm algorithm, CipherContext context) {
        super(algorithm);
        this.context = context;
    }

    /** Returns null if the library does not offer the cipher. */
    static @Nullable Aead create(Algorithm algorithm, byte[] key) {
        CipherContext context = CipherContext.create(
                algorithm == Algorithm.AES_256_GCM ? Cipher.AES_256_GCM : Cipher.CHACHA20_POLY1305, key);
        return context == null ? null : new LibcryptoAead(algorithm, context);
    }

    @Override
    void doEncrypt(byte[] nonce, ByteBuffer plain, ByteBuffer encrypted) {
        context.startEncrypting(nonce);
        context.transform(plain, encrypted);
        encrypted.put(plain.remaining(), context.finishEncrypting());
    }

    @Override
    boolean doDecrypt(byte[] nonce, ByteBuffer encrypted, ByteBuffer plain) {
        encrypted.get(plain.remaining(), tag);
        context.startDecrypting(nonce, tag);
        context.transform(encrypted.slice(0, plain.remaining()), plain);
        return context.finishDecrypting();
    }

    @Override
    public boolean isNative() {
        return true;
    }

    @Override
    void wipe() {
        context.close();
    }
}
