package dev.sieve.internal.store;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ReadableByteChannel;
import java.util.Objects;

/** One range of a {@link RangeReader}. One thread reads it, and any thread may close it. */
public abstract class RangeChannel implements ReadableByteChannel {
    protected final long end;
    private volatile long position;
    private volatile boolean open = true;

    protected RangeChannel(long position, long length, long size) {
        Objects.checkFromIndexSize(position, length, size);
        this.position = position;
        end = position + length;
    }

    /** Reads at least one byte, and returns how many. The buffer has room, and ends with the range or before it. */
    protected abstract int readAt(long position, ByteBuffer into) throws IOException;

    public final long position() {
        return position;
    }

    /** Goes on from another place before the end of the range. */
    public final void seek(long to) {
        position = to;
    }

    @Override
    public final int read(ByteBuffer into) throws IOException {
        if (!open) throw new ClosedChannelException();
        long from = position;
        if (from >= end) return -1;
        if (!into.hasRemaining()) return 0;
        int bytes = readAt(from, into.slice().limit((int) Math.min(into.remaining(), end - from)));
        into.position(into.position() + bytes);
        position = from + bytes;
        return bytes;
    }

    @Override
    public final boolean isOpen() {
        return open;
    }

    @Override
    public void close() throws IOException {
        open = false;
    }
}
