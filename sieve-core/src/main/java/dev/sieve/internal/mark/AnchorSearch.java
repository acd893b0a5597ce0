package dev.sieve.internal.mark;

import dev.sieve.internal.os.Libc;
import io.netty.buffer.ByteBuf;

/** Finds the next byte that may belong to a tag, or that shows a document not to be text. */
final class AnchorSearch {
    private static final long LOW_BITS = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;
    private static final int CASE_BIT = 0x20;

    /** A call into the C library costs about as much as searching this far here. */
    private static final int NEAR_BYTES = 256;

    private final byte anchor;
    private final long first;
    private final long second;
    private final long firstCase;
    private final long secondCase;
    private final long nulBits;
    private final boolean suitsLibc;

    /** Takes two anchors in lower case, which may be the same. */
    AnchorSearch(byte firstAnchor, byte secondAnchor, boolean stopAtNul) {
        anchor = firstAnchor;
        first = LOW_BITS * firstAnchor;
        second = LOW_BITS * secondAnchor;
        firstCase = Character.isLetter(firstAnchor) ? LOW_BITS * CASE_BIT : 0;
        secondCase = Character.isLetter(secondAnchor) ? LOW_BITS * CASE_BIT : 0;
        nulBits = stopAtNul ? HIGH_BITS : 0;
        suitsLibc = stopAtNul && first == second && firstCase == 0;
    }

    /** Returns the index of the first hit in a window from {@code from} on, or at least {@code to} if none is before. */
    int next(Window window, int from, int to) {
        ByteBuf buffer = window.buffer();
        if (!suitsLibc || to - from <= NEAR_BYTES || !Libc.isLoaded() || !buffer.hasMemoryAddress()) {
            return byWords(buffer, from, to);
        }
        int near = from + NEAR_BYTES;
        int hit = byWords(buffer, from, near);
        return hit < near ? hit : Libc.indexOfByteOrNul(buffer, near, window.limit(), anchor);
    }

    /** Tests eight bytes at once, and returns the index of the first hit, or {@code to}. */
    int byWords(ByteBuf buffer, int from, int to) {
        int at = from;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            long hits = hits(buffer.getLongLE(at));
            if (hits != 0) return at + Long.numberOfTrailingZeros(hits) / Byte.SIZE;
        }
        for (; at < to; at++) {
            if ((byte) hits(buffer.getByte(at)) != 0) return at;
        }
        return to;
    }

    /** Subtracting one sets the high bit of an ASCII byte only if it was zero. Only the lowest hit is exact. */
    private long hits(long word) {
        long anchors = (((word | firstCase) ^ first) - LOW_BITS) | (((word | secondCase) ^ second) - LOW_BITS);
        return ((anchors & HIGH_BITS) | ((word - LOW_BITS) & nulBits)) & ~word;
    }
}
