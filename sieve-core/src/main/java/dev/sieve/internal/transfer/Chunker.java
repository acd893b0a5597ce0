package dev.sieve.internal.transfer;

import dev.sieve.internal.mark.Chunk;
import java.io.IOException;
import java.util.SplittableRandom;

/**
 * Cuts content where its bytes say so, which makes the cuts after an insertion the same as before it. This is FastCDC
 * (Xia and others, USENIX ATC 2016): a gear hash, no cut below a least length, and a stricter test before the usual one.
 */
final class Chunker {
    private static final int MIN_BITS = 11;
    private static final int MAX_BITS = 19;

    static final int MAX_CHUNK_BYTES = 4 << MAX_BITS;

    /** Chunks grow so that a file has about this many at most, which bounds the receiver's index. */
    private static final int USUAL_MAX_CHUNKS = 1 << 18;

    private static final long[] GEAR = new SplittableRandom(0).longs(256).toArray();

    /** Gets each chunk in turn. */
    interface Cuts {
        void onChunk(long offset, int length, long fingerprint) throws IOException;
    }

    private final Cuts cuts;
    private final int usualBytes;
    private final long strictMask;
    private final long looseMask;
    private final Fingerprint fingerprint = new Fingerprint();
    private final byte[] buffer = new byte[64 * 1024];

    private long start;
    private int length;
    private long hash;

    /** Both ends give the size that was offered, so that they cut alike. */
    Chunker(long offeredBytes, long start, Cuts cuts) {
        this.start = start;
        this.cuts = cuts;
        long wanted = Math.max((long) Math.sqrt((double) offeredBytes) / 4, offeredBytes / USUAL_MAX_CHUNKS);
        int bits = Math.max(MIN_BITS, Math.min(MAX_BITS, Long.SIZE - 1 - Long.numberOfLeadingZeros(wanted)));
        usualBytes = 1 << bits;
        strictMask = -1L << (Long.SIZE - bits);
        looseMask = -1L << (Long.SIZE - bits + 2);
    }

    /** Only the chunk before a hole or the end can be shorter. */
    int leastBytes() {
        return usualBytes / 2;
    }

    /** Returns the offset after all that it was given. */
    long position() {
        return start + length;
    }

    void feed(Chunk content) throws IOException {
        if (content.holeBytes() > 0) finish();
        start += content.holeBytes();
        for (int done = 0; done < content.length(); done += buffer.length) {
            int count = Math.min(buffer.length, content.length() - done);
            content.content().getBytes(done, buffer, 0, count);
            for (int at = 0; at < count; ) at = take(at, count);
        }
    }

    /** Ends the chunk in hand. */
    void finish() throws IOException {
        if (length > 0) cuts.onChunk(start, length, fingerprint.finish());
        start += length;
        length = 0;
        hash = 0;
    }

    /** Takes bytes up to the next cut or change of the test, and returns where it stopped. */
    private int take(int from, int end) throws IOException {
        int stage = length < leastBytes() ? leastBytes() : length < usualBytes ? usualBytes : 4 * usualBytes;
        int stop = Math.min(end, from + stage - length);
        int cut = length < leastBytes() ? -1 : findCut(from, stop, length < usualBytes ? strictMask : looseMask);
        int to = cut < 0 ? stop : cut;
        fingerprint.update(buffer, from, to - from);
        length += to - from;
        if (cut >= 0 || length == 4 * usualBytes) finish();
        return to;
    }

    private int findCut(int from, int to, long mask) {
        byte[] bytes = buffer;
        long[] gear = GEAR;
        long rolling = hash;
        for (int at = from; at < to; at++) {
            rolling = (rolling << 1) + gear[bytes[at] & 0xff];
            if ((rolling & mask) == 0) return at + 1;
        }
        hash = rolling;
        return -1;
    }
}
