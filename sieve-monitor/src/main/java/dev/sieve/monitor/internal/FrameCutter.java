package dev.sieve.monitor.internal;

import dev.sieve.internal.os.Buffers;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.protocol.ViewFrame;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Cuts one direction of a plain channel into frames. Unlike an end of the channel, it has to go on after a gap: inside a
 * frame it puts zeros there, and otherwise it looks for the next frame's magic number.
 */
final class FrameCutter implements AutoCloseable {
    static final int EMPTY_FRAME_BYTES = Integer.BYTES + Protocol.MAC_BYTES;
    private static final int KEEP_ALIVE = -1;

    /** Hears of what has been cut. */
    interface Sink {
        /** Takes a frame as it lay on the wire, which stays the caller's, and how much of it came before any gap. */
        void onFrame(ByteBuf frame, int intactBytes) throws IOException;

        /** Bytes have been passed over that may have held frames. */
        void onLoss() throws IOException;
    }

    private final Sink sink;
    private final AtomicLong heldBytes;
    private int greetingLeft;
    private @Nullable ByteBuf frame;
    private int intactBytes;
    private boolean searching;

    /** The last bytes read outside a frame, and how many of them belong to the next one. */
    private long recent;

    private int recentCount;

    /** Passes over a greeting first, and counts the frame in hand in {@code heldBytes}. */
    FrameCutter(int greetingBytes, AtomicLong heldBytes, Sink sink) {
        greetingLeft = greetingBytes;
        this.heldBytes = heldBytes;
        this.sink = sink;
    }

    static ByteBuf payloadOf(ByteBuf frame) {
        return frame.slice(Integer.BYTES, frame.capacity() - EMPTY_FRAME_BYTES);
    }

    int greetingLeft() {
        return greetingLeft;
    }

    boolean hasFrameInHand() {
        return frame != null;
    }

    void feed(byte[] bytes, int from, int to) throws IOException {
        int at = from + skipGreeting(to - from);
        while (at < to) {
            if (frame == null) {
                onHeaderByte(bytes[at++]);
                continue;
            }
            int length = Math.min(to - at, frame.writableBytes());
            frame.writeBytes(bytes, at, length);
            at += length;
            finishIfWhole();
        }
    }

    /** Says that this many bytes will never come. */
    void skip(long bytes) throws IOException {
        long left = bytes - skipGreeting(bytes);
        if (left > 0 && frame != null) {
            int zeros = (int) Math.min(left, frame.writableBytes());
            intactBytes = Math.min(intactBytes, frame.writerIndex());
            frame.writeZero(zeros);
            left -= zeros;
            finishIfWhole();
        }
        // No frame with a view is as short as an empty one.
        if (left == 0 || (left == EMPTY_FRAME_BYTES && recentCount == 0 && !searching)) return;
        lose();
    }

    /** Says that nothing more will come. */
    void end() throws IOException {
        if (frame != null) skip(frame.writableBytes());
    }

    private int skipGreeting(long bytes) {
        int skipped = (int) Math.min(greetingLeft, bytes);
        greetingLeft -= skipped;
        return skipped;
    }

    private void onHeaderByte(byte b) throws IOException {
        recent = (recent << Byte.SIZE) | (b & 0xff);
        recentCount = Math.min(Long.BYTES, recentCount + 1);
        if (searching ? recentCount < Long.BYTES || (int) recent != ViewFrame.MAGIC : recentCount < Integer.BYTES)
            return;
        int header = (int) (searching ? recent >> Integer.SIZE : recent);
        int length = header == KEEP_ALIVE ? 0 : header;
        if (length < 0 || length > ViewFrame.MAX_PAYLOAD_BYTES) {
            lose();
            return;
        }
        ByteBuf started = Buffers.direct(length + EMPTY_FRAME_BYTES).writeInt(header);
        heldBytes.addAndGet(started.capacity());
        frame = searching ? started.writeInt(ViewFrame.MAGIC) : started;
        intactBytes = started.capacity();
        searching = false;
        recentCount = 0;
    }

    private void lose() throws IOException {
        searching = true;
        recentCount = 0;
        sink.onLoss();
    }

    private void finishIfWhole() throws IOException {
        if (frame == null || frame.isWritable()) return;
        try {
            sink.onFrame(frame, intactBytes);
        } finally {
            close();
        }
    }

    @Override
    public void close() {
        if (frame == null) return;
        heldBytes.addAndGet(-frame.capacity());
        frame.release();
        frame = null;
    }
}
