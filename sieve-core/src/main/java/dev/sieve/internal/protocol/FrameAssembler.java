package dev.sieve.internal.protocol;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveException;
import dev.sieve.internal.os.Buffers;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Cuts one channel's bytes into frames. Confined to that channel's thread. */
final class FrameAssembler {
    /** Hears of each frame twice: before any memory is taken for it, and when it is whole. */
    public interface Sink {
        void onHeader(int lane, FrameType type, int length) throws SieveException;

        /** Takes over the frame: a body without its padding, or a plain payload followed by its MAC. */
        void onFrame(int lane, FrameType type, ByteBuf frame) throws SieveException;
    }

    private final int lane;
    private final boolean keepAlives;
    private final int maxContentBytes;
    private final Sink sink;
    private final ByteBuffer header;

    private FrameType type = FrameType.DATA;
    private @Nullable ByteBuf frame;
    private int paddingLeft;

    public FrameAssembler(int lane, Set<Feature> features, Sink sink) {
        keepAlives = features.contains(Feature.FEEDBACK);
        maxContentBytes = Framing.maxContentBytes(lane, features.contains(Feature.VIEW));
        this.lane = lane;
        this.sink = sink;
        header = ByteBuffer.allocate(Lane.isSecure(lane) ? Framing.SECURE_HEADER_BYTES : Framing.PLAIN_HEADER_BYTES);
    }

    /** Consumes all of {@code in}, which stays the caller's. After a failure, feed it no more. */
    public void feed(ByteBuf in) throws SieveException {
        while (in.isReadable()) {
            if (frame == null) {
                header.put(in.readByte());
                if (!header.hasRemaining()) start();
            } else if (frame.isWritable()) {
                frame.writeBytes(in, Math.min(frame.writableBytes(), in.readableBytes()));
            } else {
                int skipped = Math.min(paddingLeft, in.readableBytes());
                in.skipBytes(skipped);
                paddingLeft -= skipped;
            }
            finishIfWhole();
        }
    }

    /** Returns a view of what the frame in hand still lacks, into which a socket can read, or null between frames. */
    public @Nullable ByteBuf gap() {
        if (frame == null || !frame.isWritable()) return null;
        return frame.retainedSlice(frame.writerIndex(), frame.writableBytes()).clear();
    }

    /** Says that the first bytes of the last {@link #gap()} have been filled. */
    public void filled(int bytes) throws SieveException {
        ByteBuf filling = requireNonNull(frame);
        filling.writerIndex(filling.writerIndex() + bytes);
        finishIfWhole();
    }

    public void discard() {
        if (frame != null) frame.release();
        frame = null;
    }

    private void start() throws SieveException {
        boolean secure = Lane.isSecure(lane);
        header.flip();
        if (secure) type = FrameType.of(header.get() & 0xff);
        int length = header.getInt();
        header.clear();
        if (!secure) type = keepAlives && length == Framing.KEEP_ALIVE ? FrameType.PING : FrameType.DATA;
        if (!secure && type == FrameType.PING) length = 0;
        if (length < 0 || length > (type == FrameType.DATA ? maxContentBytes : Protocol.MAX_MESSAGE_BYTES)) {
            throw secure ? Faults.violation("a frame is too long") : Faults.forgery(lane, "an impossible length");
        }
        sink.onHeader(lane, type, length);
        frame = Buffers.direct(secure ? length : length + Protocol.MAC_BYTES);
        paddingLeft = secure ? Framing.padded(length) - length : 0;
    }

    private void finishIfWhole() throws SieveException {
        if (frame == null || frame.isWritable() || paddingLeft > 0) return;
        ByteBuf whole = frame;
        frame = null;
        sink.onFrame(lane, type, whole);
    }
}
