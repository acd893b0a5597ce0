package dev.sieve.vault.internal.cipher;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Secret boxes by the system's libsodium. */
final class SodiumBox extends Aead {
    private final byte[] key;

    private SodiumBox(byte[] key) {
        super(Algorithm.XSALSA20_POLY1305);
        this.key = key.clone();
    }

    /** Returns null if the library is missing. */
    static @Nullable Aead create(byte[] key) {
        return Sodium.READY ? new SodiumBox(key) : null;
    }

    @Override
    void doEncrypt(byte[] nonce, ByteBuffer plain, ByteBuffer encrypted) {
        if (Sodium.crypto_secretbox_easy(encrypted, plain, plain.remaining(), nonce, key) != 0) {
            throw new IllegalStateException("a call into libsodium failed");
        }
    }

    @Override
    boolean doDecrypt(byte[] nonce, ByteBuffer encrypted, ByteBuffer plain) {
        return Sodium.crypto_secretbox_open_easy(plain, encrypted, encrypted.remaining(), nonce, key) == 0;
    }

    @Override
    public boolean isNative() {
        return true;
    }

    @Override
    void wipe() {
        Arrays.fill(key, (byte) 0);
    }
}
