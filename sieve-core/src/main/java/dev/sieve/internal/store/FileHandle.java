package dev.sieve.internal.store;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An open regular file. Any thread may use or close it. */
interface FileHandle extends Closeable {
    /** Whose a file is, and how many names it has. */
    record Ownership(int user, int links) {}

    /** Describes the file as it was when it was opened. A file that was just created need not support this. */
    FileInfo opened();

    FileInfo stat() throws IOException;

    Ownership ownership() throws IOException;

    /** Reads some bytes, and says whether there were any. */
    boolean read(long position, ByteBuffer into) throws IOException;

    /** Consumes the buffers. Only one thread at a time may write. */
    void write(long position, ByteBuffer[] content) throws IOException;

    /** Cuts the file short, or extends it with a hole. */
    void setSize(long size) throws IOException;

    void setMode(int mode) throws IOException;

    void setModified(Instant time) throws IOException;

    void sync(boolean withMetadata) throws IOException;

    /** Keeps other processes out until the file is closed. It returns false if one of them was first. */
    boolean tryLock() throws IOException;

    /** Says that the file has been given another name in its folder. */
    default void renamed(String name) {}

    /** Returns the first offset from {@code position} on that is in no hole, or the largest long if none is. */
    default long nextData(long position) {
        return position;
    }

    /** Returns the first offset from {@code position} on that is in a hole or at the end, or the largest long. */
    default long nextHole(long position) {
        return Long.MAX_VALUE;
    }

    /** Returns a channel for reading that closes with this file, or null. */
    @Nullable
    FileChannel channel() throws IOException;
}
