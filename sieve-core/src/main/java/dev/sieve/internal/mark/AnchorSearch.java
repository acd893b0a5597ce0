package dev.sieve.internal.mark;

import dev.sieve.internal.os.Libc;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteOrder;

/**
 * Finds, in order, the bytes of a text that may belong to a tag, or that show it not to be text. Where they are rare
 * the C library looks for them; where they are many, its calls would cost more than testing a word at a time here.
 */
final class AnchorSearch {
    private static final long LOW_BITS = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;
    private static final long BYTE_NUMBERS = 0x0001020304050607L;
    private static final int CASE_BIT = 0x20;

    /** A call into the C library costs about as much as searching this far here. */
    private static final int NEAR_BYTES = 256;

    private static final int MANY_NEAR_HITS = 3;

    /** CodeUnits is copied to an array in slices, since even the quick compiler makes a tight loop over one. */
    private static final int SLICE_WORDS = 512;

    private final byte anchor;
    private final long first;
    private final long second;
    private final long caseBits;
    private final long nulBits;
    private final boolean suitsLibc;
    private final long[] slice = new long[SLICE_WORDS];

    // The text in hand.
    private ByteBuf buffer = Unpooled.EMPTY_BUFFER;
    private int terminator;
    private int end;
    private int position;
    private int nearHits;
    private int sliceStart;
    private int sliceEnd;

    /** Takes two anchors in lower case, which may be the same. */
    AnchorSearch(byte firstAnchor, byte secondAnchor, boolean stopAtNul) {
        anchor = firstAnchor;
        caseBits = Character.isLetter(firstAnchor) || Character.isLetter(secondAnchor) ? LOW_BITS * CASE_BIT : 0;
        first = (LOW_BITS * firstAnchor) | caseBits;
        second = (LOW_BITS * secondAnchor) | caseBits;
        nulBits = stopAtNul ? HIGH_BITS : 0;
        suitsLibc = stopAtNul && first == second && caseBits == 0;
    }

    /** Starts on a read buffer, from its body up to an index. */
    void start(ReadBuffer read, int to) {
        start(read.buffer(), read.from(), to);
        if (suitsLibc && Libc.isLoaded() && buffer.hasMemoryAddress()) terminator = read.limit();
    }

    /** Starts on any buffer. */
    void start(ByteBuf text, int from, int to) {
        buffer = text;
        terminator = 0;
        end = to;
        position = from;
        nearHits = 0;
        sliceEnd = 0;
    }

    /** Returns the index of the next hit, or at least the end if there is none. Beside a letter, a hit may be false. */
    int next() {
        int hit = position;
        while (hit < end) {
            if (hit >= sliceEnd) {
                if (terminator > 0 && (nearHits < MANY_NEAR_HITS || hit - position >= NEAR_BYTES)) {
                    hit = Libc.indexOfByteOrNul(buffer, hit, terminator, anchor);
                    break;
                }
                copySlice(hit);
            }
            hit = inSlice(hit);
            if (hit < sliceEnd) break;
        }
        nearHits = hit - position < NEAR_BYTES ? nearHits + 1 : 0;
        position = hit + 1;
        return hit;
    }

    private void copySlice(int from) {
        int bytes = Math.min(SLICE_WORDS * Long.BYTES, end - from);
        int words = bytes / Long.BYTES;
        buffer.nioBuffer(from, bytes)
                .order(ByteOrder.LITTLE_ENDIAN)
                .asLongBuffer()
                .get(slice, 0, words);
        if (bytes % Long.BYTES != 0) {
            long rest = -1; // Bytes that are not ASCII are never hits.
            for (int at = from + bytes - 1; at >= from + words * Long.BYTES; at--) {
                rest = (rest << Byte.SIZE) | buffer.getUnsignedByte(at);
            }
            slice[words] = rest;
        }
        sliceStart = from;
        sliceEnd = from + bytes;
    }

    /** Subtracting one sets the high bit of an ASCII byte only if it was zero. Only the lowest hit of a word is exact. */
    private int inSlice(int from) {
        long[] words = slice;
        int count = (sliceEnd - sliceStart + Long.BYTES - 1) >>> 3;
        long passed = (1L << ((from - sliceStart) << 3)) - 1;
        for (int i = (from - sliceStart) >>> 3; i < count; i++) {
            long word = words[i] | passed;
            long folded = word | caseBits;
            long zeros = ((folded ^ first) - LOW_BITS) | ((folded ^ second) - LOW_BITS) | ((word - LOW_BITS) & nulBits);
            long hits = zeros & ~word & HIGH_BITS;
            if (hits != 0) return sliceStart + (i << 3) + (int) ((((hits & -hits) >>> 7) * BYTE_NUMBERS) >>> 56);
            passed = 0;
        }
        return sliceEnd;
    }
}
