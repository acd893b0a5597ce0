package dev.sieve.internal.store;

import dev.sieve.OnExists;
import dev.sieve.SieveException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A stream, such as standard input or output, as a backend of one file. The stream stays the caller's to close. */
public abstract class StreamBackend implements Backend {
    /** The name of the file that is read. The destination gives it its real one. */
    public static final String NAME = "-";

    /** A stream that may come from a file, which others can overwrite while it is read. */
    public interface Redirected {
        /** Describes that file as it is now, or returns null if there is none. */
        @Nullable
        FileInfo file();
    }

    private StreamBackend() {}

    public static Backend reading(ReadableByteChannel stream) {
        return new Reading(stream, Cancellation.NEVER);
    }

    /** Each byte is written as it comes, so a failure leaves the output incomplete. */
    public static Backend writing(WritableByteChannel stream) {
        return new Writing(stream);
    }

    @Override
    public boolean can(Capability capability) {
        return false;
    }

    @Override
    public @Nullable FileInfo stat(String name) {
        return null;
    }

    @Override
    public Listing list(String folder) throws IOException {
        throw new NotDirectoryException(folder);
    }

    @Override
    public OpenFile open(String name) throws IOException {
        throw new NoSuchFileException(name);
    }

    @Override
    public void makeFolder(String name) {}

    @Override
    public Upload create(String name, FileInfo wanted) throws IOException {
        throw new IOException("standard input cannot be written");
    }

    @Override
    public Upload adopt(String name, FileInfo found, FileInfo.Metadata metadata) throws IOException {
        throw new NoSuchFileException(name);
    }

    @Override
    public List<Committed> commit(List<Upload> uploads, OnExists onExists) {
        return Collections.nCopies(uploads.size(), Committed.PLACED);
    }

    /** A stream that has been read is gone already. */
    @Override
    public void remove(String name, FileInfo expected) {}

    @Override
    public void close() {}

    private static final class Reading extends StreamBackend implements OpenFile {
        /** Nothing says who may read it, so only its owner may. */
        private static final int MODE = 0600;

        private final ReadableByteChannel stream;
        private final Cancellation cancellation;
        private final @Nullable FileInfo redirectedFrom;
        private boolean ended;

        Reading(ReadableByteChannel stream, Cancellation cancellation) {
            this.stream = stream;
            this.cancellation = cancellation;
            redirectedFrom = fileNow();
        }

        @Override
        public Backend within(String folder, Cancellation viewCancellation) {
            return new Reading(stream, viewCancellation);
        }

        @Override
        public @Nullable FileInfo stat(String name) {
            return name.equals(NAME) ? info() : null;
        }

        @Override
        public OpenFile open(String name) throws IOException {
            return name.equals(NAME) ? this : super.open(name);
        }

        /** Its time is the present, so that the stored file gets the time at which the stream ended. */
        @Override
        public FileInfo info() {
            return FileInfo.of(FileInfo.Kind.STREAM, -1, new FileInfo.Metadata(MODE, Instant.now()), "");
        }

        @Override
        public boolean hasChanged() {
            return redirectedFrom != null && !redirectedFrom.equals(fileNow());
        }

        @Override
        public @Nullable FileInfo redirectedFrom() {
            return redirectedFrom;
        }

        private @Nullable FileInfo fileNow() {
            return stream instanceof Redirected redirected ? redirected.file() : null;
        }

        @Override
        public void readFully(long position, ByteBuffer into) throws IOException {
            while (into.hasRemaining() && !ended) {
                cancellation.check(); // A slow writer might take hours to fill the buffer.
                ended = stream.read(into) < 0;
            }
        }

        @Override
        public ReadableByteChannel read(long position, long length) throws IOException {
            throw new IOException("a stream can be read only once, in order");
        }
    }

    private static final class Writing extends StreamBackend implements Upload {
        private static final int ZERO_BYTES = 64 * 1024;

        private final WritableByteChannel stream;
        private final AtomicBoolean taken = new AtomicBoolean();
        private long written;

        Writing(WritableByteChannel stream) {
            this.stream = stream;
        }

        @Override
        public Backend within(String folder, Cancellation cancellation) {
            return new Writing(stream);
        }

        @Override
        public Upload create(String name, FileInfo wanted) throws SieveException {
            if (wanted.isFolder() || wanted.isLink() || taken.getAndSet(true)) {
                throw new SieveException(
                        SieveException.Kind.USAGE,
                        "only one regular file can go to standard output; name a local folder");
            }
            return this;
        }

        @Override
        public void begin(long keptBytes) throws IOException {
            if (written > 0) throw new IOException("it changed while it was read; the output is incomplete");
        }

        @Override
        public void write(long position, ByteBuffer[] content) throws IOException {
            fillHoleUpTo(position);
            for (ByteBuffer part : content) append(part);
        }

        @Override
        public void finish(long size, FileInfo.Metadata metadata) throws IOException {
            fillHoleUpTo(size);
        }

        private void fillHoleUpTo(long position) throws IOException {
            while (written < position) append(ByteBuffer.allocate((int) Math.min(ZERO_BYTES, position - written)));
        }

        private void append(ByteBuffer bytes) throws IOException {
            while (bytes.hasRemaining()) written += stream.write(bytes);
        }
    }
}
