package dev.sieve.internal.mark;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;

/** Bytes to be marked: a file of a fixed length, or a stream that can be read only once. */
public interface Document extends Closeable {
    /** The size of a stream. */
    long UNKNOWN_SIZE = -1;

    long size();

    /**
     * Fills {@code into} from {@code position}. A stream is read in order and stops short at its end. A file may be
     * read by several threads at once, never past {@link #size()}.
     *
     * @throws DocumentChangedException if a file has become shorter
     */
    void read(long position, ByteBuffer into) throws IOException;

    /** Returns the first offset from {@code position} on that is in no hole, at most {@link #size()}. */
    default long nextData(long position) throws IOException {
        return position;
    }

    /** Returns the first offset after {@code position} that is in a hole, at most {@link #size()}. */
    default long nextHole(long position) {
        return size();
    }

    /** Returns the file's name without its folder, or nothing. It is a hint at the format, never a proof. */
    default String name() {
        return "";
    }

    default boolean isStream() {
        return size() == UNKNOWN_SIZE;
    }

    @Override
    default void close() throws IOException {}

    static Document of(byte[] bytes) {
        return new Document() {
            @Override
            public long size() {
                return bytes.length;
            }

            @Override
            public void read(long position, ByteBuffer into) {
                into.put(bytes, (int) position, into.remaining());
            }
        };
    }

    static Document of(ReadableByteChannel stream) {
        return new Document() {
            @Override
            public long size() {
                return UNKNOWN_SIZE;
            }

            @Override
            public void read(long position, ByteBuffer into) throws IOException {
                while (into.hasRemaining()) {
                    if (stream.read(into) < 0) return;
                }
            }
        };
    }

    /** A file changed while it was read, so what was read may be a mixture. Reading it afresh may succeed. */
    final class DocumentChangedException extends IOException {
        public DocumentChangedException() {
            super("it changed while it was read; send it again when it has stopped changing");
        }
    }
}
