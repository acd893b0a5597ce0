package dev.sieve.vault.internal.file;

import dev.sieve.internal.store.RangeReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;

/** Reads a file from its start without knowing how far, in ranges that double, since each may cost a round trip. */
final class GrowingRanges implements ReadableByteChannel {
    private static final int FIRST_BYTES = 4096;

    private final RangeReader file;
    private ReadableByteChannel range;
    private long end;

    GrowingRanges(RangeReader file) throws IOException {
        this.file = file;
        end = Math.min(FIRST_BYTES, file.size());
        range = file.read(0, end);
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
        int bytes = range.read(into);
        if (bytes >= 0 || end == file.size()) return bytes;
        range.close();
        long length = Math.min(end, file.size() - end);
        range = file.read(end, length);
        end += length;
        return range.read(into);
    }

    @Override
    public boolean isOpen() {
        return range.isOpen();
    }

    @Override
    public void close() throws IOException {
        range.close();
    }
}
