package dev.sieve.internal.store;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * An entry on its way into a backend. It ends with {@link Backend#commit} or {@link #abandon}. One thread at a time
 * uses it, while other threads may use other uploads. A folder or a link is only finished.
 */
public interface Upload {
    /** Returns what an earlier attempt left of the file, or null. It stays open until the upload ends. */
    default @Nullable OpenFile partial() throws IOException {
        return null;
    }

    /** Starts the content, or starts it again, after the first {@code keptBytes} of the partial file. */
    default void begin(long keptBytes) throws IOException {}

    /** Consumes the buffers. Positions only rise, and what they pass over is a hole. */
    default void write(long position, ByteBuffer[] content) throws IOException {}

    /** Says that there is no more content. The backend may start to make it durable. */
    void finish(long size, FileInfo.Metadata metadata) throws IOException;

    /** Gives the entry up, and keeps what a later attempt could use if {@code keepPartial}. It may be repeated. */
    default void abandon(boolean keepPartial) {}
}
