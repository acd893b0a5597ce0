package dev.sieve.vault.internal.file;

import dev.sieve.internal.store.RangeReader;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import java.util.Objects;

/** An open file, at the size that it had when it was opened. */
final class FileRangeReader implements RangeReader {
    private final FileChannel file;
    private final long size;

    /** Takes over the channel. */
    FileRangeReader(FileChannel file) throws IOException {
        this.file = file;
        size = file.size();
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public ReadableByteChannel read(long position, long length) {
        Objects.checkFromIndexSize(position, length, size);
        return new Range(position, position + length);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private final class Range implements ReadableByteChannel {
        private final long end;
        private long position;
        private boolean open = true;

        Range(long position, long end) {
            this.position = position;
            this.end = end;
        }

        @Override
        public int read(ByteBuffer into) throws IOException {
            if (position == end) return -1;
            int bytes = file.read(into.slice().limit((int) Math.min(into.remaining(), end - position)), position);
            if (bytes < 0) throw new EOFException("the file shrank while it was read");
            into.position(into.position() + bytes);
            position += bytes;
            return bytes;
        }

        @Override
        public boolean isOpen() {
            return open;
        }

        @Override
        public void close() {
            open = false;
        }
    }
}
