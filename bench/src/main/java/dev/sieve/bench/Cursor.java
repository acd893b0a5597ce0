package dev.sieve.bench;

import dev.sieve.vault.internal.age.Input;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;

/** A channel over bytes in memory, which may be more than one buffer can hold. */
final class Cursor implements ByteChannel {
    interface Windows {
        /** Returns at least one of the bytes from a position on, unless {@code most} is 0. */
        ByteBuffer at(long position, int most);
    }

    private final long end;
    private final Windows windows;
    private long position;

    Cursor(long end, Windows windows) {
        this.end = end;
        this.windows = windows;
    }

    long position() {
        return position;
    }

    @Override
    public int read(ByteBuffer into) {
        return position == end ? -1 : advance(Input.move(window(into), into));
    }

    @Override
    public int write(ByteBuffer from) throws IOException {
        if (from.remaining() > end - position) throw new IOException("more was written than there is room for");
        return advance(Input.move(from, window(from)));
    }

    private ByteBuffer window(ByteBuffer other) {
        return windows.at(position, (int) Math.min(other.remaining(), end - position));
    }

    private int advance(int bytes) {
        position += bytes;
        return bytes;
    }

    @Override
    public boolean isOpen() {
        return true;
    }

    @Override
    public void close() {}
}
