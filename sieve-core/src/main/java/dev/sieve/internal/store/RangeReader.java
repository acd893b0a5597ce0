package dev.sieve.internal.store;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.ReadableByteChannel;

/** Bytes of a fixed size that can be read from any position: a file, a database's chunks, or a view of either. */
public interface RangeReader extends Closeable {
    long size();

    /**
     * Opens a range that lies within the size. Stating its end lets a database or a server send no more than is
     * needed. The channel blocks, and throws rather than ending early; closing it stops the work.
     */
    ReadableByteChannel read(long position, long length) throws IOException;
}
