package dev.sieve.internal.protocol;

import java.nio.ByteBuffer;

/** One library's implementation of a {@link MacSuite} under one key. */
interface TagFunction extends AutoCloseable {
    int KEY_BYTES = 32;
    int NONCE_BYTES = 12;
    int TAG_BYTES = 16;

    /** Returns the tag of {@code header} followed by the payload's buffers, which are direct and are consumed. */
    byte[] tag(byte[] nonce, byte[] header, ByteBuffer[] payload);

    @Override
    default void close() {}
}
