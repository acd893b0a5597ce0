package dev.sieve.cli.process;

import static java.util.Objects.requireNonNull;

import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.StreamBackend;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Standard input, which a signal can close. Ctrl-C ends a pipeline's writer sooner than it reaches us, and what is left
 * in the pipe must not replace a whole file. So the end counts only once a signal has had time to arrive.
 */
public final class StandardInput implements ReadableByteChannel, StreamBackend.Redirected {
    private static final long MAX_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    /** A short job is not made to wait for long. */
    private static final int READING_PER_WAIT = 10;

    private final ReadableByteChannel in;
    private final CountDownLatch closed = new CountDownLatch(1);
    private final long startNanos = System.nanoTime();

    public StandardInput(InputStream in) {
        this.in = Channels.newChannel(in);
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
        try {
            int bytes = in.read(into);
            if (bytes >= 0) return bytes;
            long wait = Math.min(MAX_WAIT_NANOS, (System.nanoTime() - startNanos) / READING_PER_WAIT);
            if (!closed.await(wait, TimeUnit.NANOSECONDS)) return bytes;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (IOException e) {
            if (isOpen()) throw e;
        }
        throw new IOException("it was stopped before its end, so nothing is stored");
    }

    @Override
    public @Nullable FileInfo file() {
        Path input = Path.of("/dev/stdin");
        if (!Files.isRegularFile(input)) return null;
        try {
            Map<String, Object> unix = Files.readAttributes(input, "unix:size,lastModifiedTime,ctime");
            return new FileInfo(
                    FileInfo.Kind.FILE,
                    (Long) requireNonNull(unix.get("size")),
                    new FileInfo.Metadata(0, ((FileTime) requireNonNull(unix.get("lastModifiedTime"))).toInstant()),
                    "",
                    ((FileTime) requireNonNull(unix.get("ctime"))).toInstant(),
                    null);
        } catch (IOException gone) {
            return null;
        }
    }

    @Override
    public boolean isOpen() {
        return closed.getCount() > 0;
    }

    /** Also wakes a read that waits. */
    @Override
    public void close() {
        closed.countDown();
        try {
            in.close();
        } catch (IOException onlyRead) {
            // Nothing was written, so nothing is lost.
        }
    }
}
