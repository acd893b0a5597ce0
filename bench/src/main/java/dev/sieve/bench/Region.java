package dev.sieve.bench;

import com.sun.jna.Memory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;

/** A whole file in memory, outside the heap so that it is freed at once and may be over 2 GB. */
public final class Region implements AutoCloseable {
    private final Memory memory;
    private Cursor written;

    public Region(long capacity) {
        memory = new Memory(capacity);
        written = new Cursor(0, memory::getByteBuffer);
    }

    /** Returns a channel that replaces the content. */
    public WritableByteChannel writer() {
        written = new Cursor(memory.size(), memory::getByteBuffer);
        return written;
    }

    public ReadableByteChannel reader() {
        return new Cursor(written.position(), memory::getByteBuffer);
    }

    /** Copies all that one channel gives to another, and closes neither. */
    public static void copy(ReadableByteChannel from, WritableByteChannel to) throws IOException {
        try (Memory block = new Memory(512 << 10)) {
            ByteBuffer buffer = block.getByteBuffer(0, block.size());
            while (from.read(buffer.clear()) >= 0) {
                for (buffer.flip(); buffer.hasRemaining(); ) to.write(buffer);
            }
        }
    }

    @Override
    public void close() {
        memory.close();
    }
}
