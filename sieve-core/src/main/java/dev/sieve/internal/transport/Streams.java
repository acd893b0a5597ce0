package dev.sieve.internal.transport;

import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channel;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;

/** Makes channels of a process's streams. The JDK's own adapters move 8 KiB at a time, and do not flush. */
public final class Streams {
    /** What a pipe holds on Linux. */
    static final int BUFFER_BYTES = 64 * 1024;

    private Streams() {}

    public static ReadableByteChannel reading(InputStream in) {
        return in instanceof FileInputStream file ? file.getChannel() : new Reading(in);
    }

    public static WritableByteChannel writing(OutputStream out) {
        return new Writing(out);
    }

    private abstract static class Adapter implements Channel {
        final byte[] bytes = new byte[BUFFER_BYTES];
        private final Closeable stream;
        private volatile boolean open = true;

        Adapter(Closeable stream) {
            this.stream = stream;
        }

        @Override
        public boolean isOpen() {
            return open;
        }

        @Override
        public void close() throws IOException {
            open = false;
            stream.close();
        }
    }

    private static final class Reading extends Adapter implements ReadableByteChannel {
        private final InputStream in;

        Reading(InputStream in) {
            super(in);
            this.in = in;
        }

        @Override
        public int read(ByteBuffer into) throws IOException {
            int count = in.read(bytes, 0, Math.min(bytes.length, into.remaining()));
            if (count > 0) into.put(bytes, 0, count);
            return count;
        }
    }

    private static final class Writing extends Adapter implements WritableByteChannel {
        private final OutputStream out;

        Writing(OutputStream out) {
            super(out);
            this.out = out;
        }

        @Override
        public int write(ByteBuffer from) throws IOException {
            int count = Math.min(bytes.length, from.remaining());
            from.get(bytes, 0, count);
            out.write(bytes, 0, count);
            out.flush();
            return count;
        }
    }
}
