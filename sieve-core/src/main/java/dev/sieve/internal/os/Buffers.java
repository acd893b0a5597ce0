package dev.sieve.internal.os;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.PooledByteBufAllocator;

/** The pool from which all content buffers come. */
public final class Buffers {
    private static final int ARENAS = 1;
    private static final int PAGE_BYTES = 8192;

    /** Chunks of 16 MiB hold a whole window, so none is freed and made again in a transfer. */
    private static final int CHUNK_ORDER = 11;

    /**
     * Without it, buffers start 16 bytes into a page, and some AMD processors read files into those far more slowly.
     * Netty cannot align them where it does without Unsafe, as on JDK 25.
     */
    private static final int ALIGNMENT_BYTES = PooledByteBufAllocator.isDirectMemoryCacheAlignmentSupported() ? 64 : 0;

    /** One arena and no caches for each thread, so that memory does not grow with the number of sessions. */
    public static final ByteBufAllocator POOL =
            new PooledByteBufAllocator(true, 1, ARENAS, PAGE_BYTES, CHUNK_ORDER, 0, 0, false, ALIGNMENT_BYTES);

    private Buffers() {}

    /** Returns a direct buffer of exactly this capacity, which the caller releases. */
    public static ByteBuf direct(int bytes) {
        return POOL.directBuffer(bytes, bytes);
    }
}
