package dev.sieve.internal.protocol;

import dev.sieve.SieveException;
import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The writing side of one lane. Any thread may use it.
 *
 * <p>A TLS lane moves to a new connection before its keys have protected too much. Each end writes SWITCH as its last
 * frame on the old connection, and holds back what follows. On reading SWITCH it answers SWITCHED on the new one. An
 * end that reads SWITCHED knows that the peer has all its old frames, and goes on. So the order of frames never changes.
 */
final class Channel {
    /** A NAT may forget an idle connection after half a minute. */
    private static final int KEEP_ALIVE_TICKS = 5;

    /** Room for SWITCH and SWITCHED themselves, and for the greeting. */
    private static final int RESERVED_KEY_BYTES = 64 * 1024;

    /** What authenticates a plain channel. Keep-alives have their own key, and only the client sends them. */
    record Macs(FrameMac own, FrameMac peers, FrameMac keepAlives) {}

    private record Held(ByteBuf frame, Runnable done) {}

    final int lane;
    final @Nullable Macs macs;
    final AtomicLong unsentBytes = new AtomicLong();

    private final long keyLimitBytes;
    private final Deque<Held> held = new ArrayDeque<>();
    private Outlet outlet;
    private @Nullable Outlet successor;
    private boolean peerHasSwitched;
    private boolean peerHasOurFrames;
    private boolean renewalAsked;
    private boolean closed;
    private long writtenBytes;
    private long readBytes;
    private int idleTicks;

    Channel(int lane, Outlet outlet, @Nullable Macs macs, long keyLimitBytes) {
        this.lane = lane;
        this.outlet = outlet;
        this.macs = macs;
        this.keyLimitBytes = keyLimitBytes - RESERVED_KEY_BYTES;
    }

    synchronized void write(ByteBuf frame, Runnable done) {
        idleTicks = 0;
        held.add(new Held(frame, done));
        writeHeld();
    }

    private void writeHeld() {
        while (!held.isEmpty()
                && (closed
                        || (successor == null
                                && writtenBytes + held.element().frame().readableBytes() <= keyLimitBytes))) {
            Held next = held.remove();
            writtenBytes += next.frame().readableBytes();
            if (closed) {
                next.frame().release();
                next.done().run();
            } else {
                outlet.write(next.frame(), next.done());
            }
        }
    }

    synchronized void countRead(int bytes) {
        readBytes += bytes;
    }

    /** Says, once for each connection, that half of what its keys may protect has passed. */
    synchronized boolean takeRenewalDue() {
        if (renewalAsked || Math.max(writtenBytes, readBytes) < keyLimitBytes / 2) return false;
        renewalAsked = true;
        return true;
    }

    /** Counts a second, and says whether a keep-alive is due. */
    synchronized boolean tick() {
        return ++idleTicks >= KEEP_ALIVE_TICKS && unsentBytes.get() == 0;
    }

    /** Starts the move to a new connection, and returns false if one is under way. */
    synchronized boolean switchTo(Outlet next) {
        if (successor != null || closed) return false;
        successor = next;
        writeNow(outlet, Signal.Empty.SWITCH);
        if (peerHasSwitched) writeNow(next, Signal.Empty.SWITCHED);
        return true;
    }

    synchronized void onSwitch(Role ours) throws SieveException {
        // The server switches as soon as it has the new connection, so only a client can hear of it before it has one.
        if (successor == null && ours == Role.SERVER) throw Faults.violation("SWITCH without a new connection");
        peerHasSwitched = true;
        readBytes = 0;
        if (successor != null) writeNow(successor, Signal.Empty.SWITCHED);
        finishSwitch();
    }

    synchronized void onSwitched() throws SieveException {
        if (successor == null) throw Faults.violation("SWITCHED without a new connection");
        peerHasOurFrames = true;
        finishSwitch();
    }

    /** The peer's SWITCH and SWITCHED travel on different connections, so either may come first. */
    private void finishSwitch() {
        if (successor == null || !peerHasSwitched || !peerHasOurFrames) return;
        outlet.close(false);
        outlet = successor;
        successor = null;
        peerHasSwitched = false;
        peerHasOurFrames = false;
        renewalAsked = false;
        writtenBytes = 0;
        writeHeld();
    }

    /** Writes the session's last message, ahead of whatever is held back. */
    synchronized void writeLast(Signal signal) {
        writeNow(successor == null ? outlet : successor, signal);
    }

    synchronized void close(boolean linger) {
        closed = true;
        writeHeld();
        outlet.close(linger);
        if (successor != null) successor.close(linger);
        if (macs != null) List.of(macs.own(), macs.peers(), macs.keepAlives()).forEach(FrameMac::close);
    }

    private static void writeNow(Outlet to, Signal signal) {
        to.write(Framing.encode(signal, Set.of()), () -> {});
    }
}
