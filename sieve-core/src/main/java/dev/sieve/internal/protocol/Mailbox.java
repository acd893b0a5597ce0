package dev.sieve.internal.protocol;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveException;
import dev.sieve.internal.protocol.SessionSecret.Role;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Where a session's channels put what arrives, and where its thread waits. Channels never stop reading, so one that
 * stalls cannot hold up the rest; memory is bounded because a frame that has no credit ends the session.
 *
 * <p>A failure sticks. What arrived whole before it is still handed out, so that acknowledgements are heard and a
 * resumed file need not send it again.
 */
final class Mailbox implements FrameAssembler.Sink {
    record Letter(FrameType type, ByteBuf body) {}

    private static final int NONE = -1;

    /** One channel's content frames. Its loss matters only once it is needed. */
    private static final class Slot {
        final Deque<ByteBuf> frames = new ArrayDeque<>();
        int arrivingBytes = NONE;
        int silentTicks;

        @Nullable
        SieveException failure;
    }

    private final String peer;
    private final Deque<Letter> letters = new ArrayDeque<>();
    private final @Nullable Slot[] slots = new Slot[Lane.COUNT];

    private long peerCredit;
    private long ownCredit;
    private long unreadReplyBytes;
    private @Nullable SieveException failure;
    private boolean closed;
    private boolean plainSeen;

    // What the session's thread waits for. Waking it costs a system call, so nothing else does.
    private boolean awaitingLetter;
    private boolean awaitingRoom;
    private int awaitedLane = NONE;
    private int awaitedBytes;
    private int awaitedTicks;

    Mailbox(Role peer) {
        this.peer = peer.name().toLowerCase(Locale.ROOT);
    }

    /** Says false if the lane has joined before, or the session is over. */
    synchronized boolean join(int lane) {
        if (closed || slots[lane] != null) return false;
        slots[lane] = new Slot();
        plainSeen |= !Lane.isSecure(lane);
        return true;
    }

    @Override
    public synchronized void onHeader(int lane, FrameType type, int length) throws SieveException {
        if (type != FrameType.DATA && lane != Lane.CONTROL) throw Faults.violation(type + " on a content channel");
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
            if (lane == awaitedLane && length != awaitedBytes) notifyAll();
        }
    }

    @Override
    public synchronized void onFrame(int lane, FrameType type, ByteBuf frame) throws SieveException {
        if (closed) {
            frame.release();
        } else if (type == FrameType.DATA) {
            slot(lane).arrivingBytes = NONE;
            slot(lane).frames.add(frame);
            if (lane == awaitedLane) notifyAll();
        } else if (type.flow() == FrameType.Flow.SIGNAL) {
            onSignal(read(new Letter(type, frame)));
        } else {
            letters.add(new Letter(type, frame));
            if (awaitingLetter) notifyAll();
        }
    }

    private void onSignal(Message signal) {
        if (signal instanceof Signal.Abort abort) fail(abort.toException(peer));
        if (signal instanceof Signal.Credit credit) {
            ownCredit += credit.bytes();
            roomMade();
        }
    }

    static Message read(Letter letter) throws SieveException {
        byte[] body = ByteBufUtil.getBytes(letter.body());
        letter.body().release();
        return letter.type().read(body);
    }

    synchronized void heard(int lane) {
        slot(lane).silentTicks = 0;
    }

    /** Counts a second. Ticks stand in for a clock, so a machine that slept does not blame its peer. */
    synchronized void tick(int timeoutSeconds) {
        int silentTicks = Integer.MAX_VALUE;
        for (Slot slot : slots) {
            if (slot != null) silentTicks = Math.min(silentTicks, ++slot.silentTicks);
        }
        if (silentTicks > timeoutSeconds) {
            fail(Faults.lost("nothing came from the " + peer + " for " + timeoutSeconds + " s"));
        } else if (awaitedLane != NONE && Math.min(++awaitedTicks, slot(awaitedLane).silentTicks) > timeoutSeconds) {
            fail(Faults.lost(Lane.describe(awaitedLane) + " stalled for " + timeoutSeconds + " s"));
        }
    }

    synchronized void laneFailed(int lane, SieveException cause) {
        if (lane == Lane.CONTROL) fail(cause);
        if (slot(lane).failure == null) slot(lane).failure = cause;
        notifyAll();
    }

    synchronized void fail(SieveException cause) {
        if (failure == null) failure = cause;
        notifyAll();
    }

    /** Fails, and drops what has arrived. */
    synchronized void close(SieveException cause) {
        closed = true;
        fail(cause);
        for (Letter letter = letters.poll(); letter != null; letter = letters.poll())
            letter.body().release();
        for (Slot slot : slots) {
            while (slot != null && !slot.frames.isEmpty()) slot.frames.remove().release();
        }
    }

    synchronized @Nullable SieveException failure() {
        return failure;
    }

    synchronized void grant(int bytes) {
        peerCredit += bytes;
    }

    synchronized @Nullable Letter poll() {
        Letter letter = letters.poll();
        if (letter != null && letter.type().flow() != FrameType.Flow.CHARGED) {
            unreadReplyBytes -= Framing.cost(Lane.CONTROL, letter.body().readableBytes());
        }
        return letter;
    }

    synchronized Letter take() throws SieveException {
        awaitingLetter = true;
        while (letters.isEmpty()) await(0);
        awaitingLetter = false;
        return requireNonNull(poll());
    }

    /** Returns a lane's next frame, which the layout says has {@code length} bytes. */
    synchronized ByteBuf take(int lane, int length) throws SieveException {
        Slot slot = slots[lane];
        if (slot == null) throw Faults.violation(Lane.describe(lane) + " has not joined");
        int tagBytes = Lane.isSecure(lane) ? 0 : FrameMac.TAG_BYTES;
        awaitedLane = lane;
        awaitedBytes = length;
        awaitedTicks = 0;
        while (true) {
            // A forged length shows in the header, before we would wait for bytes that never come.
            int next = slot.frames.isEmpty()
                    ? slot.arrivingBytes
                    : slot.frames.element().readableBytes() - tagBytes;
            if (next != NONE && next != length) {
                String what = "a frame of the wrong length";
                throw tagBytes == 0 ? Faults.violation(what) : Faults.forgery(lane, what);
            }
            if (!slot.frames.isEmpty()) break;
            if (slot.failure != null && failure == null) throw slot.failure;
            await(0);
        }
        awaitedLane = NONE;
        return slot.frames.remove();
    }

    /** Waits until the peer has given this much credit and {@code hasRoom} holds, and uses the credit up. */
    synchronized void reserve(int cost, BooleanSupplier hasRoom) throws SieveException {
        awaitingRoom = true;
        while (failure != null || (cost > 0 && ownCredit < cost) || !hasRoom.getAsBoolean()) await(0);
        awaitingRoom = false;
        ownCredit -= cost;
    }

    synchronized void roomMade() {
        if (awaitingRoom) notifyAll();
    }

    /** Throws if a lane cannot be written to. */
    synchronized void checkWritable(int lane) throws SieveException {
        Slot slot = slots[lane];
        if (slot == null) throw Faults.violation(Lane.describe(lane) + " has not joined");
        if (slot.failure != null) throw failure != null ? failure : slot.failure;
    }

    /** Lets time pass, unless the session fails first. */
    synchronized void pauseUntil(long nanoTime) throws SieveException {
        for (long left = nanoTime - System.nanoTime(); left > 0; left = nanoTime - System.nanoTime()) {
            await(TimeUnit.NANOSECONDS.toMillis(left) + 1);
        }
    }

    @SuppressWarnings("WaitNotInLoop") // Every caller loops.
    private void await(long millis) throws SieveException {
        if (failure != null) throw failure;
        try {
            wait(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SieveException(SieveException.Kind.OTHER, "interrupted; run it again to resume", e);
        }
    }

    private Slot slot(int lane) {
        return requireNonNull(slots[lane]);
    }
}
