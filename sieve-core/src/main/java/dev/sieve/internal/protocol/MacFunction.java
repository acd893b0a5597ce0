package dev.sieve.internal.protocol;

import java.nio.ByteBuffer;

/** One library's implementation of a {@link MacSuite} under one key. */
interface MacFunction extends AutoCloseable {
    int KEY_BYTES = 32;
    int NONCE_BYTES = 12;

    /** Returns the MAC of {@code header} followed by the payload's buffers, which are direct and are consumed. */
    byte[] mac(byte[] nonce, byte[] header, ByteBuffer[] payload);

    @Override
    default void close() {}
}
