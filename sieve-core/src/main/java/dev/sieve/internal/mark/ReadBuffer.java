package dev.sieve.internal.mark;

import io.netty.buffer.ByteBuf;
import java.util.zip.CRC32;

/**
 * A stretch of a document, the body, with some text on either side of it so that a tag can be seen across the edge.
 * The buffer holds the text from index 0 to {@code limit}, then a NUL that ends native searches.
 *
 * @param offset where in the document the body starts
 * @param from the index at which the body starts
 * @param to the index at which it ends
 * @param holeBytes the length of the hole, if any, that lies just before the body
 */
record ReadBuffer(ByteBuf buffer, long offset, int from, int to, int limit, long holeBytes) {
    /** The most text on each side: enough for the longest near miss in UTF-16, starting at the body's last byte. */
    static final int MARGIN_BYTES = 4 * NearMiss.REACH_UNITS;

    static ReadBuffer terminated(ByteBuf buffer, long offset, int from, int to, int limit, long holeBytes) {
        buffer.setByte(limit, 0);
        return new ReadBuffer(buffer, offset, from, to, limit, holeBytes);
    }

    int length() {
        return to - from;
    }

    boolean inBody(int index) {
        return index >= from && index < to;
    }

    long offsetOf(int index) {
        return offset + index - from;
    }

    /** Returns a checksum of all the text. It notices accidents; whoever can write a marked file is trusted anyway. */
    int fingerprint() {
        // Unlike CRC32C, this one runs on the CPU's instructions before the JIT has compiled its caller.
        CRC32 crc = new CRC32();
        crc.update(buffer.nioBuffer(0, limit));
        return (int) crc.getValue();
    }
}
