package dev.sieve.internal.protocol;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveException;
import dev.sieve.internal.protocol.SessionSecret.Role;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * A session as its own thread sees it, the same for client and server. Sending waits for credit; credit goes back to
 * the peer when the next message is asked for, that is, when the last one has been dealt with.
 *
 * <p>{@link #attach}, {@link #tick}, {@link #cancel} and {@link #isAlive} are for any thread, the rest for that one.
 */
public final class Link {
    /** A peer may grant any credit, so what waits in our own buffers has a limit of its own. */
    private static final int UNSENT_BYTES_PER_CHANNEL = 1 << 20;

    private static final int MAX_UNSENT_BYTES = 16 << 20;

    /** The authenticators of a plain channel. */
    public record Macs(FrameMac own, FrameMac peers) {
        public static Macs of(
                Role role, SessionSecret secret, byte[] transcript, MacSuite suite, boolean nativeAllowed) {
            return new Macs(
                    secret.frameMac(role, transcript, suite, nativeAllowed),
                    secret.frameMac(role.peer(), transcript, suite, nativeAllowed));
        }
    }

    /** A block's frame on one lane: a whole padded frame for a TLS lane, only the payload for a plain one. */
    public record Load(int lane, int length, ByteBuf bytes) {}

    private record Attached(Outlet outlet, @Nullable Macs macs, AtomicLong unsentBytes) {}

    private final Role role;
    private final WindowBudget budget;
    private final int timeoutSeconds;
    private final Mailbox mailbox;
    private final Conversation conversation = new Conversation();
    private final AtomicReferenceArray<Attached> lanes = new AtomicReferenceArray<>(Lane.COUNT);
    private final AtomicInteger channels = new AtomicInteger();
    private final AtomicLong unsentBytes = new AtomicLong();

    private int windowBytes;
    private int consumedBytes;
    private long blocksSent;
    private long blocksReceived;
    private boolean closed;

    public Link(Role role, WindowBudget budget, Duration timeout) {
        this.role = role;
        this.budget = budget;
        timeoutSeconds = (int) Math.min(Integer.MAX_VALUE - 1, timeout.toSeconds());
        mailbox = new Mailbox(role.peer());
    }

    /** Adds a channel, with its authenticators if it is plain. Returns null if the lane has joined before. */
    public synchronized @Nullable Inlet attach(int lane, Outlet outlet, @Nullable Macs macs) {
        if (Lane.isSecure(lane) != (macs == null)) throw new IllegalArgumentException("only plain lanes have tags");
        if (!mailbox.join(lane)) return null;
        lanes.set(lane, new Attached(outlet, macs, new AtomicLong()));
        channels.incrementAndGet();
        return new Inlet(lane, mailbox);
    }

    /** Gives the peer its first credit, unless it has had it. */
    public void openWindow() {
        if (windowBytes > 0) return;
        windowBytes = budget.open(channels.get());
        grant(windowBytes);
    }

    /** To be called once a second. */
    public void tick() {
        if (isAlive() && unsentBytes(Lane.CONTROL) == 0) signal(Signal.Empty.PING);
        mailbox.tick(timeoutSeconds);
    }

    public void send(Message message) throws SieveException {
        send(message, List.of());
    }

    /** Sends a block, and takes over the loads. */
    public void send(List<Block.Step> steps, List<Load> loads, boolean commit) throws SieveException {
        List<Block.Frame> frames = new ArrayList<>(loads.size());
        for (Load load : loads) frames.add(new Block.Frame(load.lane(), load.length()));
        send(new Block(frames, steps, commit), loads);
        blocksSent++;
    }

    private void send(Message message, List<Load> loads) throws SieveException {
        ByteBuf frame = Framing.encode(message);
        try {
            conversation.step(role, message.type());
            int cost = frame.readableBytes() - Framing.SECURE_HEADER_BYTES + Protocol.FRAME_COST_BYTES;
            for (Load load : loads) {
                mailbox.checkWritable(load.lane());
                cost += Framing.cost(load.lane(), load.length());
            }
            mailbox.reserve(message.type().flow() == FrameType.Flow.CHARGED ? cost : 0, this::hasRoom);
        } catch (SieveException e) {
            frame.release();
            for (Load load : loads) load.bytes().release();
            throw e;
        }
        write(Lane.CONTROL, frame);
        for (Load load : loads) {
            Macs macs = attached(load.lane()).macs();
            ByteBuf bytes = load.bytes();
            write(
                    load.lane(),
                    macs == null ? bytes : Framing.plain(bytes, macs.own().seal(blocksSent, bytes)));
        }
    }

    /** Waits for the next message. */
    public Message receive() throws SieveException {
        returnCredit();
        return open(mailbox.take());
    }

    /** Returns the next message if one has arrived. */
    public @Nullable Message poll() throws SieveException {
        Mailbox.Letter letter = mailbox.poll();
        return letter == null ? null : open(letter);
    }

    /** Waits for a frame of the block that was received last, and returns its authenticated payload. */
    public ByteBuf receive(Block.Frame expected) throws SieveException {
        ByteBuf frame = mailbox.take(expected.lane(), expected.bytes());
        consumedBytes += Framing.cost(expected.lane(), expected.bytes());
        Macs macs = attached(expected.lane()).macs();
        if (macs == null) return frame;
        byte[] tag = ByteBufUtil.getBytes(frame, expected.bytes(), FrameMac.TAG_BYTES);
        if (macs.peers().verify(blocksReceived - 1, frame.writerIndex(expected.bytes()), tag)) return frame;
        frame.release();
        throw Faults.forgery(expected.lane(), "a wrong tag");
    }

    public long unsentBytes(int lane) {
        Attached attached = lanes.get(lane);
        return attached == null ? 0 : attached.unsentBytes().get();
    }

    /** Waits until {@link System#nanoTime()} reaches a value, or throws if the session fails first. */
    public void pauseUntil(long nanoTime) throws SieveException {
        mailbox.pauseUntil(nanoTime);
    }

    public Role role() {
        return role;
    }

    public boolean isAlive() {
        return mailbox.failure() == null;
    }

    /** Throws if the session has failed; for long work that does not use the link. */
    public void checkAlive() throws SieveException {
        SieveException failure = mailbox.failure();
        if (failure != null) throw failure;
    }

    /** Says whether no request is under way. */
    public boolean isIdle() {
        return conversation.isIdle();
    }

    /** Makes the session's thread fail at its next use of the link. */
    public void cancel(SieveException cause) {
        mailbox.close(cause);
    }

    /** Ends the session, and tells the peer of the failure if there is one. */
    public synchronized void close(@Nullable SieveException failure) {
        if (closed) return;
        closed = true;
        if (failure != null && lanes.get(Lane.CONTROL) != null) signal(Signal.Abort.of(failure));
        mailbox.close(failure != null ? failure : Faults.lost("the session is closed"));
        if (windowBytes > 0) budget.close(windowBytes);
        for (int lane = 0; lane < Lane.COUNT; lane++) {
            Attached attached = lanes.get(lane);
            if (attached == null) continue;
            attached.outlet().close(failure != null);
            Macs macs = attached.macs();
            if (macs != null) {
                macs.own().close();
                macs.peers().close();
            }
        }
    }

    private Message open(Mailbox.Letter letter) throws SieveException {
        FrameType type = letter.type();
        if (type.flow() == FrameType.Flow.CHARGED) {
            consumedBytes += Framing.cost(Lane.CONTROL, letter.body().readableBytes());
        }
        if (type == FrameType.BLOCK) blocksReceived++;
        Message message = Mailbox.read(letter);
        conversation.step(role.peer(), type);
        return message;
    }

    private void returnCredit() {
        if (consumedBytes == 0 || consumedBytes < windowBytes / 4) return;
        int resized = budget.resize(windowBytes, consumedBytes, channels.get());
        int credit = consumedBytes + resized - windowBytes;
        windowBytes = resized;
        consumedBytes = 0;
        if (credit > 0) grant(credit);
    }

    private void grant(int bytes) {
        mailbox.grant(bytes);
        signal(new Signal.Credit(bytes));
    }

    private void signal(Signal signal) {
        write(Lane.CONTROL, Framing.encode(signal));
    }

    private boolean hasRoom() {
        long unsent = unsentBytes.get();
        // One channel's share is always there, so no session waits for another.
        if (unsent < UNSENT_BYTES_PER_CHANNEL) return true;
        return unsent < Math.min(MAX_UNSENT_BYTES, channels.get() * UNSENT_BYTES_PER_CHANNEL)
                && budget.hasRoomForUnsent();
    }

    private void write(int lane, ByteBuf frame) {
        Attached attached = attached(lane);
        int bytes = frame.readableBytes();
        attached.unsentBytes().addAndGet(bytes);
        unsentBytes.addAndGet(bytes);
        budget.addUnsent(bytes);
        attached.outlet().write(frame, () -> {
            attached.unsentBytes().addAndGet(-bytes);
            unsentBytes.addAndGet(-bytes);
            budget.addUnsent(-bytes);
            mailbox.roomMade();
        });
    }

    private Attached attached(int lane) {
        return requireNonNull(lanes.get(lane));
    }
}
