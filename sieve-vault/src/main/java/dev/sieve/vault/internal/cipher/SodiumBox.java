package dev.sieve.vault.internal.cipher;

import dev.sieve.internal.os.Platform;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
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
    void encrypt(byte[] nonce, ByteBuffer plain, ByteBuffer sealed) {
        if (Sodium.crypto_secretbox_easy(sealed, plain, plain.remaining(), nonce, key) != 0) {
            throw new IllegalStateException("a call into libsodium failed");
        }
    }

    @Override
    boolean decrypt(byte[] nonce, ByteBuffer sealed, ByteBuffer plain) {
        return Sodium.crypto_secretbox_open_easy(plain, sealed, sealed.remaining(), nonce, key) == 0;
    }

    @Override
    public boolean isNative() {
        return true;
    }

    @Override
    void wipe() {
        Arrays.fill(key, (byte) 0);
    }

    private static final class Sodium {
        static final boolean READY =
                Platform.bind(Sodium.class, List.of("libsodium.so.23", "libsodium.so.26")) && sodium_init() >= 0;

        static native int sodium_init();

        static native int crypto_secretbox_easy(ByteBuffer out, ByteBuffer in, long length, byte[] nonce, byte[] key);

        static native int crypto_secretbox_open_easy(
                ByteBuffer out, ByteBuffer in, long length, byte[] nonce, byte[] key);
    }
}
