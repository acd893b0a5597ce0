package dev.sieve.internal.protocol;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Holds what a session's channels have received until the coordinator takes it. Channels never stop reading, so one
 * that stalls cannot hold up the rest. Memory is bounded because a frame that has no credit ends the session.
 *
 * <p>A failure sticks. What arrived whole before it is still handed out, so that acknowledgements are heard and a
 * resumed file need not send it again.
 */
final class Inbox {
    /** A message that is not yet decoded. */
    record Received(FrameType type, ByteBuf body, int cost) {}

    private static final int NONE = -1;

    /** One channel's content frames. The loss of a channel matters only once a block needs it. */
    private static final class Slot {
        final Deque<ByteBuf> frames = new ArrayDeque<>();
        int arrivingBytes = NONE;
        int silentTicks;

        @Nullable
        SieveException failure;
    }

    private final Set<Feature> features;
    private final Runnable onChange;
    private final Deque<Received> messages = new ArrayDeque<>();
    private final @Nullable Slot[] slots = new Slot[Lane.COUNT];
    private long peerCredit;
    private long ownCredit;
    private long unreadReplyBytes;
    private volatile @Nullable SieveException failure;
    private boolean closed;
    private boolean plainSeen;
    private int silentTicks;

    // The frame that the coordinator last asked for in vain. Waking it costs a system call, so no other frame does.
    private int awaitedLane = NONE;
    private int awaitedBytes;
    private int awaitedTicks;

    /** The content that has arrived and that no block has taken, and whether the peer has heard that it piles up. */
    private long queuedBytes;

    private boolean holdUpReported;

    Inbox(Set<Feature> features, Runnable onChange) {
        this.features = features;
        this.onChange = onChange;
    }

    /** Returns false if the lane has joined before, or the session is over. */
    synchronized boolean join(int lane) {
        if (closed || slots[lane] != null) return false;
        slots[lane] = new Slot();
        plainSeen |= !Lane.isSecure(lane);
        return true;
    }

    synchronized void onHeader(int lane, FrameType type, int length) throws SieveException {
        boolean anyLane = type == FrameType.DATA
                || type == FrameType.PING
                || type == FrameType.SWITCH
                || type == FrameType.SWITCHED;
        if (!anyLane && lane != Lane.CONTROL) throw Faults.violation(type + " on a content channel");
        if (type.flow() == FrameType.Flow.SIGNAL && length > Protocol.MAX_SIGNAL_BYTES)
            throw Faults.violation(type + " is too long");
        int cost = Framing.cost(lane, length);
        if (type.flow() == FrameType.Flow.CHARGED) {
            peerCredit -= cost;
            // Forged plain frames use up credit too, and it may run out on any channel.
            if (peerCredit < 0 && plainSeen) throw Faults.forgery(lane, "more arrived than was sent");
            if (peerCredit < 0) throw Faults.violation("it sent without credit");
        } else if (type.flow() != FrameType.Flow.SIGNAL) {
            unreadReplyBytes += cost;
            if (unreadReplyBytes > Protocol.MAX_UNREAD_REPLY_BYTES) throw Faults.violation("too many replies");
        }
        if (type == FrameType.DATA) {
            slot(lane).arrivingBytes = length;
            slot(lane).silentTicks = 0;
            if (lane == awaitedLane && length != awaitedBytes) onChange.run();
        }
    }

    /** Takes over a frame that is no signal, and says whether it is content that has to wait for another lane's. */
    synchronized boolean add(int lane, FrameType type, ByteBuf frame) {
        if (closed) {
            frame.release();
        } else if (type == FrameType.DATA) {
            slot(lane).arrivingBytes = NONE;
            slot(lane).frames.add(frame);
            queuedBytes += frame.readableBytes();
            if (lane == awaitedLane) onChange.run();
            return awaitedLane != NONE && slot(awaitedLane).frames.isEmpty();
        } else {
            messages.add(new Received(type, frame, Framing.cost(lane, frame.readableBytes())));
            if (awaitedLane == NONE) onChange.run();
        }
        return false;
    }

    /** Says, once for each frame, that half of the window has filled up behind it. */
    synchronized Signal.@Nullable HeldUp takeHoldUp(int windowBytes) {
        if (holdUpReported || awaitedLane == NONE || queuedBytes < windowBytes / 2) return null;
        holdUpReported = true;
        return new Signal.HeldUp(awaitedLane);
    }

    synchronized void addCredit(int bytes) {
        ownCredit += bytes;
        onChange.run();
    }

    Message decode(Received message) throws SieveException {
        byte[] body = ByteBufUtil.getBytes(message.body());
        message.body().release();
        return message.type().read(body, features);
    }

    synchronized void heard(int lane) {
        // Anyone on the path can write to a plain channel, so only TLS shows that the peer is there.
        if (Lane.isSecure(lane)) silentTicks = 0;
        // A keep-alive must not hide that a frame is missing.
        if (slot(lane).arrivingBytes != NONE) slot(lane).silentTicks = 0;
    }

    /**
     * Counts a second, and returns what we have waited for longest. Ticks stand in for a clock, so a machine that slept
     * does not blame its peer.
     */
    synchronized Signal.Ping tick() {
        silentTicks++;
        if (awaitedLane == NONE || !slot(awaitedLane).frames.isEmpty()) return new Signal.Ping(silentTicks, Lane.COUNT);
        int stalledTicks = Math.min(++awaitedTicks, ++slot(awaitedLane).silentTicks);
        // While the other lanes are silent too, the whole line may be dead.
        return stalledTicks > silentTicks && silentTicks <= 2
                ? new Signal.Ping(stalledTicks, awaitedLane)
                : new Signal.Ping(silentTicks, Lane.COUNT);
    }

    synchronized void laneFailed(int lane, SieveException cause) {
        if (lane == Lane.CONTROL) fail(cause);
        if (slot(lane).failure == null) slot(lane).failure = cause;
        onChange.run();
    }

    synchronized void fail(SieveException cause) {
        // A sender that winds down cancels at each step, and must not wake itself by that.
        if (failure != null) return;
        failure = cause;
        onChange.run();
    }

    /** Fails, and drops what has arrived. */
    synchronized void close(SieveException cause) {
        closed = true;
        fail(cause);
        while (!messages.isEmpty()) messages.remove().body().release();
        for (Slot slot : slots) {
            while (slot != null && !slot.frames.isEmpty()) slot.frames.remove().release();
        }
    }

    @Nullable
    SieveException failure() {
        return failure;
    }

    synchronized boolean hasLostChannel() {
        return Arrays.stream(slots).anyMatch(slot -> slot != null && slot.failure != null);
    }

    synchronized boolean isAsked() {
        return !messages.isEmpty() || ownCredit > 0;
    }

    synchronized void grant(int bytes) {
        peerCredit += bytes;
    }

    /** Uses up this much of the credit that the peer has given, and says whether there was enough. */
    synchronized boolean spendCredit(int cost) {
        if (ownCredit < cost) return false;
        ownCredit -= cost;
        return true;
    }

    synchronized @Nullable Received poll() throws SieveException {
        Received message = messages.poll();
        if (message == null && failure != null) throw failure;
        if (message != null && message.type().flow() != FrameType.Flow.CHARGED) unreadReplyBytes -= message.cost();
        return message;
    }

    /** Says whether the next frame on each of these lanes has arrived, and throws if one of them never will. */
    synchronized boolean hasAll(List<Block.Frame> frames) throws SieveException {
        for (Block.Frame frame : frames) {
            if (has(frame.lane(), frame.bytes())) continue;
            if (awaitedLane != frame.lane()) awaitedTicks = 0;
            if (awaitedLane != frame.lane()) holdUpReported = false;
            awaitedLane = frame.lane();
            awaitedBytes = frame.bytes();
            return false;
        }
        awaitedLane = NONE;
        return true;
    }

    private boolean has(int lane, int length) throws SieveException {
        Slot slot = joined(lane);
        int macBytes = Lane.isSecure(lane) ? 0 : Protocol.MAC_BYTES;
        // A forged length shows in the header, before we would wait for bytes that never come.
        int next = slot.frames.isEmpty()
                ? slot.arrivingBytes
                : slot.frames.element().readableBytes() - macBytes;
        if (next != NONE && next != length) {
            String what = "a frame of the wrong length";
            throw macBytes == 0 ? Faults.violation(what) : Faults.forgery(lane, what);
        }
        if (!slot.frames.isEmpty()) return true;
        if (failure != null) throw failure;
        if (slot.failure != null) throw slot.failure;
        return false;
    }

    /** Takes a frame that {@link #hasAll} has seen, unless the session was cancelled since. */
    synchronized ByteBuf take(int lane) throws SieveException {
        if (closed) throw requireNonNull(failure);
        queuedBytes -= slot(lane).frames.element().readableBytes();
        return slot(lane).frames.remove();
    }

    synchronized void checkWritable(int lane) throws SieveException {
        SieveException lost = joined(lane).failure;
        if (lost != null) throw failure != null ? failure : lost;
    }

    private Slot joined(int lane) throws SieveException {
        if (slots[lane] == null) throw Faults.violation(Lane.describe(lane) + " has not joined");
        return slot(lane);
    }

    private Slot slot(int lane) {
        return requireNonNull(slots[lane]);
    }
}
