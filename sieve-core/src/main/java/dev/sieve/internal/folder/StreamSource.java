package dev.sieve.internal.folder;

import dev.sieve.FileResult;
import dev.sieve.internal.mark.Document;
import dev.sieve.internal.protocol.Attributes;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.transfer.Source;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.time.Instant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One stream, such as standard input, as a batch. It stays the caller's to close. */
public final class StreamSource implements Source {
    /** The entry's name; the destination gives the file its real one. */
    public static final String NAME = "-";

    /** Nothing says who may read it, so only its owner may. */
    private static final int MODE = 0600;

    private final Document stream;
    private boolean offered;

    /** Reads a stream for as long as a session lives. A slow writer might take hours to fill the next block. */
    public static StreamSource during(Link link, ReadableByteChannel stream) {
        return new StreamSource(new ReadableByteChannel() {
            @Override
            public int read(ByteBuffer into) throws IOException {
                link.checkAlive();
                return stream.read(into);
            }

            @Override
            public boolean isOpen() {
                return stream.isOpen();
            }

            @Override
            public void close() {}
        });
    }

    public StreamSource(ReadableByteChannel stream) {
        this.stream = Document.of(stream);
    }

    @Override
    public @Nullable Item next(Consumer<FileResult> unsent) {
        if (offered) return null;
        offered = true;
        return new Content();
    }

    private final class Content implements Item, OpenFile {
        @Override
        public Entry entry() {
            return new Entry(Entry.Kind.STREAM, NAME, 0, attributes(), "");
        }

        @Override
        public OpenFile open() {
            return this;
        }

        @Override
        public long size() {
            return UNKNOWN_SIZE;
        }

        @Override
        public void read(long position, ByteBuffer into) throws IOException {
            stream.read(position, into);
        }

        @Override
        public Attributes attributes() {
            return new Attributes(MODE, Instant.now());
        }

        @Override
        public boolean untouched() {
            return true;
        }

        @Override
        public void remove() {}

        @Override
        public void close() {}
    }
}
