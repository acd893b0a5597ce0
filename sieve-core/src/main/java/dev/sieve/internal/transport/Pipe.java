package dev.sieve.internal.transport;

import dev.sieve.SieveException;
import dev.sieve.internal.os.Workers;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.protocol.Handshake;
import dev.sieve.internal.protocol.Inlet;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Outlet;
import dev.sieve.internal.text.RawText;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A secure channel over a pair of blocking streams that something else protects, such as those of ssh. It carries the
 * frames of a TLS channel. Its owner's thread reads, and it writes on a thread of its own.
 */
public final class Pipe implements Outlet {
    private static final int BETWEEN_FRAMES_BYTES = 16 * 1024;
    private static final long TICK_MILLIS = 1000;

    /** What came in place of a greeting, such as a login script's text. The message is the start of it. */
    public static final class StrayTextException extends IOException {
        StrayTextException(String text) {
            super(text);
        }
    }

    private record Unsent(ByteBuf frame, Runnable done) {}

    private final ReadableByteChannel in;
    private final WritableByteChannel out;
    private final CompletableFuture<Boolean> closing = new CompletableFuture<>();
    private final CompletableFuture<Boolean> written = new CompletableFuture<>();

    /** Guarded by this. */
    private final Queue<Unsent> unsent = new ArrayDeque<>();

    /** Takes over the writing side, which it closes after the last frame. */
    public Pipe(ReadableByteChannel in, WritableByteChannel out) {
        this.in = in;
        this.out = out;
        Workers.once("sieve-pipe-writer", this::writeAll);
    }

    /** Reads a channel's first frame with its header, and nothing after it. */
    public static byte[] readGreeting(ReadableByteChannel in) throws IOException {
        ByteBuffer start = ByteBuffer.allocate(Handshake.MIN_GREETING_BYTES);
        if (in.read(start) < 0) throw new EOFException("the connection was closed");
        if (!Handshake.startsGreeting(start.get(0))) {
            int end = 1;
            while (end < start.position() && !Handshake.startsGreeting(start.get(end))) end++;
            throw new StrayTextException(RawText.decode(Arrays.copyOf(start.array(), end)));
        }
        fill(in, start);
        ByteBuffer frame = ByteBuffer.allocate(Handshake.greetingBytes(start.array()));
        fill(in, frame.put(start.array()));
        return frame.array();
    }

    private static void fill(ReadableByteChannel in, ByteBuffer buffer) throws IOException {
        while (buffer.hasRemaining()) {
            if (in.read(buffer) < 0) throw new EOFException("the connection was closed");
        }
    }

    /** Joins the session of a finished handshake. A session's first channel also keeps its time. */
    public static Inlet join(Handshake finished) throws SieveException {
        Inlet inlet = finished.join();
        if (finished.isFirst()) Workers.once("sieve-clock", () -> keepTime(finished.link()));
        return inlet;
    }

    private static void keepTime(Link link) {
        try {
            while (link.isAlive()) {
                Thread.sleep(TICK_MILLIS);
                link.tick();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Feeds a link until the stream ends, and then fails the lane with what {@code ending} gives as the cause. */
    public void feed(Inlet inlet, Supplier<SieveException> ending) {
        ByteBuffer between = ByteBuffer.allocate(BETWEEN_FRAMES_BYTES);
        try {
            for (int count = 0; count >= 0; ) {
                ByteBuf gap = inlet.gap();
                if (gap != null) {
                    count = readInto(gap);
                    if (count > 0) inlet.filled(count);
                } else {
                    count = in.read(between.clear());
                    if (count > 0) inlet.feed(Unpooled.wrappedBuffer(between.array(), 0, count));
                }
            }
        } catch (IOException e) {
            // The system's error says less than the owner can, who knows what is at the other end.
        } catch (RuntimeException | OutOfMemoryError e) {
            inlet.fail(Faults.of(e));
        }
        inlet.fail(ending.get());
    }

    private int readInto(ByteBuf gap) throws IOException {
        try {
            return in.read(gap.nioBuffer(0, gap.capacity()));
        } finally {
            gap.release();
        }
    }

    @Override
    public void write(ByteBuf frame, Runnable done) {
        synchronized (this) {
            if (!closing.isDone()) {
                unsent.add(new Unsent(frame, done));
                notifyAll();
                return;
            }
        }
        frame.release();
        done.run();
    }

    /** What was written still leaves. If the peer does not take it, the owner has to break the stream. */
    @Override
    public synchronized void close(boolean linger) {
        closing.complete(true);
        notifyAll();
    }

    /** Completes when the pipe is told to close. */
    public CompletableFuture<?> closing() {
        return closing;
    }

    /** Completes when the last frame has left, or cannot, and the writing side is closed. */
    public CompletableFuture<?> written() {
        return written;
    }

    /** A failed write ends nothing, because the peer's last words may still be waiting to be read. */
    private void writeAll() {
        boolean broken = false;
        try (out) {
            for (Unsent next = take(); next != null; next = take()) {
                broken = broken || !tryWrite(next.frame());
                next.frame().release();
                next.done().run();
            }
        } catch (IOException | InterruptedException e) {
            // The reading side tells the link that the stream has ended.
        } finally {
            written.complete(true);
        }
    }

    private boolean tryWrite(ByteBuf frame) {
        try {
            for (ByteBuffer part : frame.nioBuffers()) {
                while (part.hasRemaining()) out.write(part);
            }
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    private synchronized @Nullable Unsent take() throws InterruptedException {
        while (unsent.isEmpty() && !closing.isDone()) wait();
        return unsent.poll();
    }
}
