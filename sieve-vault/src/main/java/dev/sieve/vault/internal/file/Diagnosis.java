package dev.sieve.vault.internal.file;

import dev.sieve.internal.os.Buffers;
import dev.sieve.vault.internal.cipher.Aead;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;

/**
 * Finds out why a chunk is not authentic, by trying it at other places and at other lengths. Only a message comes of
 * it: whatever opens here is thrown away.
 */
enum Diagnosis {
    /** For a server, which must not spend long on each request for a damaged file. */
    QUICK(16L << 20),
    /** Enough to try every length of the largest chunk, in a few seconds. */
    THOROUGH(2200L << 20);

    private static final int JAVA_SLOWDOWN = 16;
    private static final int MAX_DISTANCE_CHUNKS = 1024;

    private final long budgetBytes;

    Diagnosis(long budgetBytes) {
        this.budgetBytes = budgetBytes;
    }

    /** Returns words that complete "its content ". */
    String of(ChunkCipher cipher, long index, ByteBuffer chunk, boolean last) {
        // Direct, since a call into a native library copies each array both ways.
        int bytes = chunk.remaining();
        ByteBuf memory = Buffers.direct(2 * bytes);
        try {
            ByteBuffer copy = memory.nioBuffer(0, bytes).put(chunk.duplicate()).flip();
            return search(cipher, index, copy, last, memory.nioBuffer(bytes, bytes));
        } finally {
            memory.release();
        }
    }

    private String search(ChunkCipher cipher, long index, ByteBuffer copy, boolean last, ByteBuffer discarded) {
        long budget = cipher.isNative() ? budgetBytes : budgetBytes / JAVA_SLOWDOWN;
        long reach = Math.min(MAX_DISTANCE_CHUNKS, budget / 4 / copy.limit());
        for (long other = Math.max(0, index - reach); other <= index + reach; other++) {
            if (other == index) continue;
            if (cipher.decrypts(other, false, copy, discarded) || cipher.decrypts(other, true, copy, discarded)) {
                return "is reordered: chunk " + other + " stands where chunk " + index + " belongs";
            }
        }

        int length = copy.limit() - 1;
        for (; length >= Aead.TAG_BYTES && budget > 0; budget -= length--) {
            if (cipher.decrypts(index, true, copy.limit(length), discarded)) return "is extended: bytes follow its end";
        }

        // A chunk that is cut short has lost its tag, so nothing tells it from one that was altered.
        boolean triedAll = length < Aead.TAG_BYTES;
        if (last) return triedAll ? "is truncated, or altered in its last chunk" : "is truncated, extended or altered";
        long first = index * cipher.suite().chunkBytes();
        return "was altered in chunk " + index + ", which held bytes " + first + "-"
                + (first + cipher.suite().chunkBytes() - 1);
    }
}
