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
    void encrypt(byte[] nonce, ByteBuffer plain, ByteBuffer sealed) {
        context.startSealing(nonce);
        context.transform(plain, sealed);
        sealed.put(plain.remaining(), context.finishSealing());
    }

    @Override
    boolean decrypt(byte[] nonce, ByteBuffer sealed, ByteBuffer plain) {
        sealed.get(plain.remaining(), tag);
        context.startOpening(nonce, tag);
        context.transform(sealed.slice(0, plain.remaining()), plain);
        return context.finishOpening();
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
