package dev.sieve.internal.mark;

import dev.sieve.internal.os.Buffers;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Reads a document once from start to end, and remembers enough to tell later whether it has changed. */
final class WindowReader {
    private static final int PAGE_BYTES = 4096;
    private static final long ODD_MULTIPLIER = 0x9e3779b97f4a7c15L;

    private final Document document;
    private final int bodyBytes;
    private final int marginBytes;

    /** The next window's left margin and whatever was read beyond the last body: no byte is read twice. */
    private byte[] carried = new byte[0];

    private int carriedMargin;
    private long offset;
    private boolean streamEnded;
    private boolean sparse;
    private int lastFingerprint;
    private long history;

    private WindowReader(Document document, int bodyBytes, int marginBytes) {
        this.document = document;
        this.bodyBytes = bodyBytes;
        this.marginBytes = marginBytes;
    }

    static WindowReader withMargins(Document document, int bodyBytes) {
        return new WindowReader(document, bodyBytes, Window.MARGIN_BYTES);
    }

    static WindowReader skippingHoles(Document document, int bodyBytes) {
        return new WindowReader(document, bodyBytes, 0);
    }

    /** Returns the next window, whose buffer the caller releases, or null at the end. */
    @Nullable
    Window next() throws IOException {
        if (offset == document.size()) return null;
        Window window = read();
        if (!sparse && marginBytes == 0 && !document.isStream() && hasZeroPage(window)) {
            // Only now is it worth asking the system for holes.
            sparse = true;
            window.buffer().release();
            window = read();
        }
        if (window.length() == 0 && window.holeBytes() == 0) {
            window.buffer().release();
            return null;
        }
        carriedMargin = Math.min(marginBytes, window.to());
        int carriedFrom = window.to() - carriedMargin;
        carried = ByteBufUtil.getBytes(window.buffer(), carriedFrom, window.limit() - carriedFrom);
        offset = window.offset() + window.length();
        lastFingerprint = window.fingerprint();
        history = (history + offset) * ODD_MULTIPLIER + lastFingerprint;
        return window;
    }

    int lastFingerprint() {
        return lastFingerprint;
    }

    /** Reads a file again, and says whether it still holds what this reader gave out. */
    boolean stillMatches() throws IOException {
        WindowReader again = new WindowReader(document, bodyBytes, marginBytes);
        for (Window window = again.next(); window != null; window = again.next()) {
            window.buffer().release();
        }
        return again.history == history;
    }

    private Window read() throws IOException {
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
            return Window.terminated(buffer, start, carriedMargin, to, limit, start - offset);
        } catch (IOException | RuntimeException e) {
            buffer.release();
            throw e;
        }
    }

    private static boolean hasZeroPage(Window window) {
        for (int page = 0; page + PAGE_BYTES <= window.to(); page += PAGE_BYTES) {
            int zeros = 0;
            while (zeros < PAGE_BYTES && window.buffer().getLong(page + zeros) == 0) zeros += Long.BYTES;
            if (zeros == PAGE_BYTES) return true;
        }
        return false;
    }
}
