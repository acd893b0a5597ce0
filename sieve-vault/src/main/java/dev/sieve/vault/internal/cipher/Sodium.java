package dev.sieve.vault.internal.cipher;

import dev.sieve.internal.os.Platform;
import java.nio.ByteBuffer;
import java.util.List;

/** The system's libsodium. Nothing may be called unless it is {@link #READY}. */
public final class Sodium {
    public static final boolean READY =
            Platform.bind(Sodium.class, List.of("libsodium.so.23", "libsodium.so.26")) && sodium_init() >= 0;

    private Sodium() {}

    /** X25519, on arrays of 32 bytes. It returns 0 unless the point is of low order. */
    public static native int crypto_scalarmult_curve25519(byte[] product, byte[] scalar, byte[] point);

    static native int crypto_secretbox_easy(ByteBuffer out, ByteBuffer in, long length, byte[] nonce, byte[] key);

    static native int crypto_secretbox_open_easy(ByteBuffer out, ByteBuffer in, long length, byte[] nonce, byte[] key);

    private static native int sodium_init();
}
