package dev.sieve.internal.transfer;

import dev.sieve.internal.mark.Document;
import dev.sieve.internal.mark.Marker;
import dev.sieve.internal.os.Sha256;
import dev.sieve.internal.protocol.Answers;
import dev.sieve.internal.protocol.Protocol;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * SHA-256 over those 4 KiB pages of a stretch of a file that are not all zeros, each after its offset, and then over
 * the stretch's end. So it does not depend on where either side has holes, and a huge hole costs nothing.
 */
final class ContentDigest {
    private static final int PAGE_BYTES = 4096;
    private static final int CHUNK_BYTES = 256 * 1024;
    private static final long MIN_SEGMENT_BYTES = 1 << 20;
    private static final byte[] ZEROS = new byte[PAGE_BYTES];

    private final Sha256 sha256 = Sha256.fastest();
    private final byte[] page = new byte[PAGE_BYTES];
    private long position;

    ContentDigest() {}

    /** Returns the digest of a whole file. */
    static byte[] of(Document file) throws IOException {
        try (ChunkCursor cursor = unmarked(file)) {
            return cursor.digestUpTo(Long.MAX_VALUE);
        }
    }

    /** Describes a partial file, so that the sender can tell how much of it is right. */
    static Answers.Wanted describe(Document partial) throws IOException {
        long segmentBytes = MIN_SEGMENT_BYTES;
        while (segmentBytes * Protocol.MAX_RESUME_SEGMENTS < partial.size()) segmentBytes *= 2;
        List<byte[]> digests = new ArrayList<>();
        try (ChunkCursor cursor = unmarked(partial)) {
            for (long start = 0; start < partial.size(); start += segmentBytes) {
                digests.add(cursor.digestUpTo(start + segmentBytes));
            }
        }
        return new Answers.Wanted(partial.size(), segmentBytes, digests, false);
    }

    private static ChunkCursor unmarked(Document file) throws IOException {
        return new ChunkCursor(Marker.allSecret().open(file, CHUNK_BYTES, note -> {}));
    }

    long position() {
        return position;
    }

    void update(ByteBuf content, int length) {
        for (int at = 0; at < length; ) {
            int used = (int) (position % PAGE_BYTES);
            int taken = Math.min(PAGE_BYTES - used, length - at);
            content.getBytes(at, page, used, taken);
            at += taken;
            position += taken;
            if (used + taken == PAGE_BYTES) absorb(PAGE_BYTES);
        }
    }

    void skipZeros(long length) {
        int used = (int) (position % PAGE_BYTES);
        int taken = (int) Math.min(PAGE_BYTES - used, length);
        Arrays.fill(page, used, used + taken, (byte) 0);
        position += taken;
        if (used + taken < PAGE_BYTES) return;
        absorb(PAGE_BYTES);
        position += length - taken;
        Arrays.fill(page, (byte) 0);
    }

    /** Returns the digest of the stretch since the last call. */
    byte[] finishStretch() {
        absorb((int) (position % PAGE_BYTES));
        return sha256.digest(asBytes(position));
    }

    private void absorb(int length) {
        if (Arrays.equals(page, 0, length, ZEROS, 0, length)) return;
        sha256.update(asBytes(position - length), Long.BYTES);
        sha256.update(page, length);
    }

    private static byte[] asBytes(long offset) {
        return ByteBuffer.allocate(Long.BYTES).putLong(offset).array();
    }
}
