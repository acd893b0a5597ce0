package dev.sieve.client;

import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.StreamBackend;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.Channel;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import org.jspecify.annotations.Nullable;

/** Notices the first use of something that cannot be rewound, such as a stream. Until then its transfer can be retried. */
final class FirstUse {
    private interface Operation {
        int apply(ByteBuffer bytes) throws IOException;
    }

    private volatile boolean used;

    void record() {
        used = true;
    }

    boolean isAhead() {
        return !used;
    }

    ReadableByteChannel reading(ReadableByteChannel stream) {
        return new Watched(stream, stream::read);
    }

    WritableByteChannel writing(WritableByteChannel stream) {
        return new Watched(stream, stream::write);
    }

    /** It is handed out for one direction only, so both methods do the same. */
    private final class Watched implements ByteChannel, StreamBackend.Redirected {
        private final Channel stream;
        private final Operation operation;

        Watched(Channel stream, Operation operation) {
            this.stream = stream;
            this.operation = operation;
        }

        @Override
        public int read(ByteBuffer into) throws IOException {
            record();
            return operation.apply(into);
        }

        @Override
        public int write(ByteBuffer from) throws IOException {
            record();
            return operation.apply(from);
        }

        @Override
        public @Nullable FileInfo file() {
            return stream instanceof StreamBackend.Redirected redirected ? redirected.file() : null;
        }

        @Override
        public boolean isOpen() {
            return stream.isOpen();
        }

        @Override
        public void close() throws IOException {
            stream.close();
        }
    }
}
