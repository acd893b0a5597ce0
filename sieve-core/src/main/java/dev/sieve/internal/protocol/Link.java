package dev.sieve.internal.protocol;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveException;
import io.netty.buffer.ByteBuf;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * One end of a session: its channels, the order of its messages, and credit in both directions. No method waits. What
 * cannot be sent yet stays in a queue, and {@link #onChange} says when it is worth looking again.
 *
 * <p>Sending, receiving and closing are for the session's coordinator. Any thread may call the other methods.
 */
public final class Link {
    /** A peer may grant any credit, so what waits in our own buffers has a limit of its own. */
    private static final int UNSENT_BYTES_PER_CHANNEL = 1 << 20;

    private static final int MAX_UNSENT_BYTES = 16 << 20;

    /**
     * What one end brings to its sessions.
     *
     * @param nativeAllowed whether OpenSSL may compute the MACs
     * @param advertised where a server sends further channels, or null for the address of the first
     */
    public record Settings(
            Role role,
            Set<Feature> features,
            WindowBudget budget,
            Duration timeout,
            boolean nativeAllowed,
            @Nullable InetSocketAddress advertised) {}

    /** A joined channel. A plain one has an authenticator for each direction. */
    private record Channel(
            Outlet outlet,
            @Nullable FrameMac ownMac,
            @Nullable FrameMac peerMac,
            AtomicLong unsentBytes) {}

    private final Settings settings;
    private final Greeting.Welcome welcome;
    private final Inbox inbox;
    private final Conversation conversation = new Conversation();
    private final AtomicReferenceArray<Channel> channels = new AtomicReferenceArray<>(Lane.COUNT);
    private final AtomicInteger channelCount = new AtomicInteger();
    private final AtomicLong unsentBytes = new AtomicLong();
    private final Deque<OutgoingMessage> outbox = new ArrayDeque<>();
    private volatile Runnable onChange = () -> {};
    private volatile boolean backedUp;
    private int windowBytes;
    private int consumedBytes;
    private long blocksStarted;
    private long blocksReceived;
    private boolean closed;

    Link(Settings settings, Greeting.Welcome welcome) {
        this.settings = settings;
        this.welcome = welcome;
        inbox = new Inbox(settings.role().peer(), welcome.features(), this::wake);
    }

    public Role role() {
        return settings.role();
    }

    public byte[] sessionId() {
        return welcome.sessionId();
    }

    /** Says whether the two ends have agreed on a feature. */
    public boolean has(Feature feature) {
        return welcome.features().contains(feature);
    }

    /** Returns where further channels go, unresolved, or null for the address of the first. */
    public @Nullable InetSocketAddress advertised() {
        return welcome.host().isEmpty() ? null : InetSocketAddress.createUnresolved(welcome.host(), welcome.port());
    }

    Settings settings() {
        return settings;
    }

    Greeting.Welcome welcome() {
        return welcome;
    }

    /** Adds a channel, whose keys are salted with the transcript if it is plain. Returns null if the lane is taken. */
    synchronized @Nullable Inlet attach(int lane, Outlet outlet, byte[] transcript) {
        if (!inbox.join(lane)) return null;
        channels.set(
                lane,
                new Channel(
                        outlet, mac(lane, role(), transcript), mac(lane, role().peer(), transcript), new AtomicLong()));
        channelCount.incrementAndGet();
        return new Inlet(lane, inbox);
    }

    private @Nullable FrameMac mac(int lane, Role writer, byte[] transcript) {
        if (Lane.isSecure(lane)) return null;
        return welcome.secret().frameMac(writer, transcript, welcome.suite(), settings.nativeAllowed());
    }

    /** Sets what runs, on any thread, when something has arrived, there is room to send, or the session has failed. */
    public void onChange(Runnable action) {
        onChange = action;
    }

    /** Makes the coordinator look again, because something that it waits for outside the link has happened. */
    public void wake() {
        onChange.run();
    }

    /** Gives the peer its first credit, unless it has had it. */
    public void openWindow() {
        if (windowBytes > 0) return;
        windowBytes = settings.budget().open(channelCount.get());
        grant(windowBytes);
    }

    /** Counts one second. */
    public void tick() {
        if (isAlive() && unsentBytes(Lane.CONTROL) == 0) signal(Signal.Empty.PING);
        inbox.tick(settings.timeout().toSeconds());
    }

    public void send(Message message) throws SieveException {
        OutgoingMessage encoded = new OutgoingMessage(welcome.features(), 0, Map.of());
        encoded.encode(message);
        send(encoded);
    }

    /** Gives the next block its number, and a nonce on each plain lane. Blocks must be sent in this order. */
    public OutgoingMessage startBlock(BitSet lanes) throws SieveException {
        Map<Integer, FrameMac.Nonce> nonces = new HashMap<>();
        for (int lane = lanes.nextSetBit(0); lane >= 0; lane = lanes.nextSetBit(lane + 1)) {
            inbox.checkWritable(lane);
            FrameMac mac = channel(lane).ownMac();
            if (mac != null) nonces.put(lane, mac.next());
        }
        return new OutgoingMessage(welcome.features(), blocksStarted++, nonces);
    }

    /** Takes over the message, and sends it as soon as there is credit and room. */
    public void send(OutgoingMessage message) throws SieveException {
        outbox.add(message);
        conversation.step(role(), message.type());
        flush();
    }

    /** Sends what has waited, and says whether that was all. A coordinator makes no more to send until it was. */
    public boolean flush() {
        // The flag is raised before the look at the room, so that a write which ends in between still wakes us.
        backedUp = !outbox.isEmpty();
        while (!outbox.isEmpty()
                && isAlive()
                && hasRoom()
                && inbox.spendCredit(outbox.element().cost())) {
            outbox.remove().writeTo(this::write);
        }
        backedUp = !outbox.isEmpty();
        return !backedUp;
    }

    /** Returns the next message, or null if none has arrived. Those that came before a failure are still returned. */
    public @Nullable Message poll() throws SieveException {
        Inbox.Received received = inbox.poll();
        if (received == null) return null;
        if (received.type().flow() == FrameType.Flow.CHARGED) consumed(received.cost());
        if (received.type() == FrameType.BLOCK) blocksReceived++;
        Message message = inbox.decode(received);
        conversation.step(role().peer(), received.type());
        return message;
    }

    /** Returns the frames of the block that was polled last, or null if some have not arrived. */
    public @Nullable List<IncomingFrame> pollFrames(Block block) throws SieveException {
        if (!inbox.hasAll(block.frames())) return null;
        List<IncomingFrame> frames = new ArrayList<>();
        try {
            for (Block.Frame frame : block.frames()) {
                FrameMac mac = channel(frame.lane()).peerMac();
                frames.add(new IncomingFrame(
                        frame, inbox.take(frame.lane()), blocksReceived - 1, mac == null ? null : mac.next()));
            }
        } catch (SieveException cancelled) {
            frames.forEach(IncomingFrame::release);
            throw cancelled;
        }
        return frames;
    }

    /** Says that a block's frames have been written out, so that their credit can go back. */
    public void consumed(Block block) {
        for (Block.Frame frame : block.frames()) consumed(Framing.cost(frame.lane(), frame.bytes()));
    }

    public long unsentBytes(int lane) {
        Channel channel = channels.get(lane);
        return channel == null ? 0 : channel.unsentBytes().get();
    }

    public boolean isAlive() {
        return inbox.failure() == null;
    }

    /** Says whether the session is alive and has lost no channel. */
    public boolean isWhole() {
        return isAlive() && !inbox.hasLostChannel();
    }

    /** Throws if the session has failed. */
    public void checkAlive() throws SieveException {
        SieveException failure = inbox.failure();
        if (failure != null) throw failure;
    }

    /** Says whether no request is under way. */
    public boolean isIdle() {
        return conversation.isIdle();
    }

    /** Fails the session, and drops what has arrived. */
    public void cancel(SieveException cause) {
        inbox.close(cause);
    }

    /** Ends the session, and tells the peer of the failure if there is one. */
    public synchronized void close(@Nullable SieveException failure) {
        if (closed) return;
        closed = true;
        if (failure != null && channels.get(Lane.CONTROL) != null) signal(Signal.Abort.of(failure));
        inbox.close(failure != null ? failure : Faults.lost("the session is closed"));
        while (!outbox.isEmpty()) outbox.remove().release();
        if (windowBytes > 0) settings.budget().close(windowBytes);
        for (int lane = 0; lane < Lane.COUNT; lane++) {
            Channel channel = channels.get(lane);
            if (channel == null) continue;
            channel.outlet().close(failure != null);
            if (channel.ownMac() != null) channel.ownMac().close();
            if (channel.peerMac() != null) channel.peerMac().close();
        }
        welcome.secret().close();
    }

    private void consumed(int bytes) {
        consumedBytes += bytes;
        if (consumedBytes < windowBytes / 4) return;
        int resized = settings.budget().resize(windowBytes, consumedBytes, channelCount.get());
        int credit = consumedBytes + resized - windowBytes;
        windowBytes = resized;
        consumedBytes = 0;
        if (credit > 0) grant(credit);
    }

    private void grant(int bytes) {
        inbox.grant(bytes);
        signal(new Signal.Credit(bytes));
    }

    private void signal(Signal signal) {
        write(Lane.CONTROL, Framing.encode(signal, welcome.features()));
    }

    private boolean hasRoom() {
        long unsent = unsentBytes.get();
        // One channel's share is always there, so no session waits for another.
        if (unsent < UNSENT_BYTES_PER_CHANNEL) return true;
        return unsent < Math.min(MAX_UNSENT_BYTES, channelCount.get() * UNSENT_BYTES_PER_CHANNEL)
                && settings.budget().hasRoomForUnsent();
    }

    private void write(int lane, ByteBuf frame) {
        Channel channel = channel(lane);
        int bytes = frame.readableBytes();
        countUnsent(channel, bytes);
        channel.outlet().write(frame, () -> {
            countUnsent(channel, -bytes);
            if (backedUp) wake();
        });
    }

    private void countUnsent(Channel channel, int bytes) {
        channel.unsentBytes().addAndGet(bytes);
        unsentBytes.addAndGet(bytes);
        settings.budget().addUnsent(bytes);
    }

    private Channel channel(int lane) {
        return requireNonNull(channels.get(lane));
    }
}
