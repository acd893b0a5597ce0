package dev.sieve.internal.protocol;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.CompositeByteBuf;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/** A message as it will lie on the wire, with its frames if it is a block. Any one thread may encode it. */
public final class OutgoingMessage {
    private record Part(int lane, ByteBuf bytes) {}

    private final Set<Feature> features;
    private final long blockNumber;
    private final Map<Integer, FrameMac.Nonce> nonces;
    private final List<Block.Frame> frames = new ArrayList<>();
    private final Deque<Part> parts = new ArrayDeque<>();
    private FrameType type = FrameType.BLOCK;
    private int contentCost;
    private int ownCost;

    OutgoingMessage(Set<Feature> features, long blockNumber, Map<Integer, FrameMac.Nonce> nonces) {
        this.features = features;
        this.blockNumber = blockNumber;
        this.nonces = nonces;
    }

    /** Returns an empty buffer for a lane's payload. It has room for the rest of the frame. */
    public static ByteBuf newPayload(int lane, int length) {
        if (!Lane.isSecure(lane)) return Framing.beginPlain(length);
        return Framing.begin(FrameType.DATA, length).skipBytes(Framing.SECURE_HEADER_BYTES);
    }

    /**
     * Frames a payload, with its MAC on a plain lane, and takes it over. Lanes must come in rising order. The payload
     * comes from {@link #newPayload}, unless it is a composite buffer that holds a whole block for a TLS lane.
     */
    public void addFrame(int lane, ByteBuf payload) {
        int length = payload.readableBytes();
        ByteBuf frame;
        try {
            if (!Lane.isSecure(lane))
                frame = Framing.plain(payload, requireNonNull(nonces.get(lane)).mac(blockNumber, payload));
            else if (payload instanceof CompositeByteBuf) frame = Framing.wholeSecureBlock(payload);
            else frame = Framing.pad(payload.readerIndex(0));
        } catch (RuntimeException | Error e) {
            payload.release();
            throw e;
        }
        frames.add(new Block.Frame(lane, length));
        parts.add(new Part(lane, frame));
        contentCost += Framing.cost(lane, length);
    }

    /** Puts the layout in front of the frames. */
    public void finishBlock(List<Block.Step> steps, boolean commit) {
        encode(new Block(frames, steps, commit));
    }

    /** Returns what the frames take on the wire. */
    public int contentCost() {
        return contentCost;
    }

    public void release() {
        writeTo((lane, bytes) -> bytes.release());
    }

    void encode(Message message) {
        ByteBuf frame = Framing.encode(message, features);
        type = message.type();
        ownCost = frame.readableBytes() - Framing.SECURE_HEADER_BYTES + Protocol.FRAME_COST_BYTES;
        parts.addFirst(new Part(Lane.CONTROL, frame));
    }

    FrameType type() {
        return type;
    }

    /** Returns the credit that it needs. */
    int cost() {
        return type.flow() == FrameType.Flow.CHARGED ? ownCost + contentCost : 0;
    }

    void writeTo(BiConsumer<Integer, ByteBuf> lanes) {
        for (Part part = parts.poll(); part != null; part = parts.poll()) lanes.accept(part.lane(), part.bytes());
    }
}
