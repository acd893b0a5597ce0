package dev.sieve.internal.mark;

import dev.sieve.internal.os.Buffers;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Reads a document once from start to end, and remembers enough to tell later whether it has changed. */
final class DocumentReader {
    private static final int PAGE_BYTES = 4096;
    private static final long ODD_MULTIPLIER = 0x9e3779b97f4a7c15L;

    private final Document document;
    private final int bodyBytes;
    private final int marginBytes;

    /** The next read buffer's left margin and whatever was read beyond the last body: no byte is read twice. */
    private byte[] carried = new byte[0];

    private int carriedMargin;
    private long offset;
    private boolean streamEnded;
    private boolean sparse;
    private int lastFingerprint;
    private long history;

    private DocumentReader(Document document, int bodyBytes, int marginBytes) {
        this.document = document;
        this.bodyBytes = bodyBytes;
        this.marginBytes = marginBytes;
    }

    static DocumentReader withMargins(Document document, int bodyBytes) {
        return new DocumentReader(document, bodyBytes, ReadBuffer.MARGIN_BYTES);
    }

    static DocumentReader skippingHoles(Document document, int bodyBytes) {
        return new DocumentReader(document, bodyBytes, 0);
    }

    /** Returns the next read buffer, whose buffer the caller releases, or null at the end. */
    @Nullable
    ReadBuffer next() throws IOException {
        if (offset == document.size()) return null;
        ReadBuffer read = read();
        if (!sparse && marginBytes == 0 && !document.isStream() && hasZeroPage(read)) {
            // Only now is it worth asking the system for holes.
            sparse = true;
            read.buffer().release();
            read = read();
        }
        if (read.length() == 0 && read.holeBytes() == 0) {
            read.buffer().release();
            return null;
        }
        carriedMargin = Math.min(marginBytes, read.to());
        int carriedFrom = read.to() - carriedMargin;
        carried = ByteBufUtil.getBytes(read.buffer(), carriedFrom, read.limit() - carriedFrom);
        offset = read.offset() + read.length();
        lastFingerprint = read.fingerprint();
        history = (history + offset) * ODD_MULTIPLIER + lastFingerprint;
        return read;
    }

    int lastFingerprint() {
        return lastFingerprint;
    }

    /** Reads a file again, and says whether it still holds what this reader gave out. */
    boolean stillMatches() throws IOException {
        DocumentReader again = new DocumentReader(document, bodyBytes, marginBytes);
        for (ReadBuffer read = again.next(); read != null; read = again.next()) {
            read.buffer().release();
        }
        return again.history == history;
    }

    private ReadBuffer read() throws IOException {
        long start = sparse ? document.nextData(offset) : offset;
        long end = document.isStream() ? Long.MAX_VALUE : sparse ? document.nextHole(start) : document.size();
        int wanted = carriedMargin + (int) Math.min(bodyBytes + marginBytes, end - start);
        ByteBuf buffer = Buffers.direct(wanted + 1).writeBytes(carried);
        try {
            ByteBuffer rest = buffer.nioBuffer(carried.length, wanted - carried.length);
            if (!streamEnded) document.read(start - carriedMargin + carried.length, rest);
            streamEnded = rest.hasRemaining();
            int limit = wanted - rest.remaining();
            int to = Math.min(carriedMargin + bodyBytes, limit);
            return ReadBuffer.terminated(buffer, start, carriedMargin, to, limit, start - offset);
        } catch (IOException | RuntimeException e) {
            buffer.release();
            throw e;
        }
    }

    private static boolean hasZeroPage(ReadBuffer read) {
        for (int page = 0; page + PAGE_BYTES <= read.to(); page += PAGE_BYTES) {
            int zeros = 0;
            while (zeros < PAGE_BYTES && read.buffer().getLong(page + zeros) == 0) zeros += Long.BYTES;
            if (zeros == PAGE_BYTES) return true;
        }
        return false;
    }
}
