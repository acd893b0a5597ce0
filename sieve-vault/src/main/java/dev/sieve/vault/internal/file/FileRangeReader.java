package dev.sieve.vault.internal.file;

import dev.sieve.internal.store.RangeChannel;
import dev.sieve.internal.store.RangeReader;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;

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
        return new RangeChannel(position, length, size) {
            @Override
            protected int readAt(long from, ByteBuffer into) throws IOException {
                int bytes = file.read(into, from);
                if (bytes < 0) throw new EOFException("the file shrank while it was read");
                return bytes;
            }
        };
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
