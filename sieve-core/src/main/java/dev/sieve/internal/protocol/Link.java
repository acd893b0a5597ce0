package dev.sieve.internal.protocol;

import dev.sieve.SieveException;
import dev.sieve.internal.os.Platform;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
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
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One end of a session: its channels, the order of its messages, and credit in both directions. No method waits. What
 * cannot be sent yet stays in a queue, and {@link #onChange} says when it is worth looking again.
 *
 * <p>Sending, receiving and closing are for the session's coordinator. Any thread may call the other methods.
 */
public final class Link {
    /** The first round trips are slowed by start-up, so each echo sets off another probe for a while. */
    private static final int FIRST_PROBES = 8;

    /** Below this, the exact round trip changes nothing. */
    private static final long SHORT_LINK_NANOS = TimeUnit.MILLISECONDS.toNanos(3);

    /** A peer that does not read gets no more echoes and notices than this. */
    private static final int MAX_UNSENT_ECHO_BYTES = 2 << 20;

    /**
     * What one end brings to its sessions.
     *
     * @param nativeAllowed whether OpenSSL may compute the MACs
     * @param advertised where a server sends further channels, or null for the address of the first
     * @param keyLimitBytes how much one TLS key may protect
     */
    public record Settings(
            Role role,
            Set<Feature> features,
            WindowBudget budget,
            Duration timeout,
            boolean nativeAllowed,
            @Nullable InetSocketAddress advertised,
            long keyLimitBytes,
            LongSupplier clock) {
        public Settings(
                Role role,
                Set<Feature> features,
                WindowBudget budget,
                Duration timeout,
                boolean nativeAllowed,
                @Nullable InetSocketAddress advertised,
                LongSupplier clock) {
            this(
                    role,
                    features,
                    budget,
                    timeout,
                    nativeAllowed,
                    advertised,
                    Platform.bytesPerKey(Protocol.MAX_BYTES_PER_KEY),
                    clock);
        }
    }

    private final Settings settings;
    private final Greeting.Welcome welcome;
    private final Inbox inbox;
    private final Conversation conversation = new Conversation();
    private final ViewState views = new ViewState();
    private final Channels channels;
    private final ReceiveWindow window;
    private final long originNanos;
    private final AtomicInteger probesLeft = new AtomicInteger(FIRST_PROBES);
    private final Deque<OutgoingMessage> outbox = new ArrayDeque<>();
    private final AtomicReference<@Nullable String> waitReason = new AtomicReference<>();
    private volatile Runnable onChange = () -> {};
    private volatile IntConsumer onRenewalDue = lane -> {};
    private volatile Signal.Channels grown = new Signal.Channels(0, 0);
    private volatile boolean backedUp;
    private long blocksStarted;
    private long blocksReceived;
    private boolean closed;

    Link(Settings settings, Greeting.Welcome welcome) {
        this.settings = settings;
        this.welcome = welcome;
        inbox = new Inbox(welcome.features(), this::wake);
        channels = new Channels(settings.budget(), settings.clock(), () -> {
            if (backedUp) wake();
        });
        window = new ReceiveWindow(settings.budget(), settings.clock());
        originNanos = settings.clock().getAsLong();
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

    public ViewState views() {
        return views;
    }

    /** Tells the server how this client marks. It must come before the first request. */
    public void declare(Declaration declaration) {
        write(Lane.CONTROL, Framing.encode(declaration, welcome.features()));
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
        SessionSecret secret = welcome.secret();
        Channel.Macs macs = Lane.isSecure(lane)
                ? null
                : new Channel.Macs(
                        secret.frameMac(role(), transcript, welcome.suite(), settings.nativeAllowed()),
                        secret.frameMac(role().peer(), transcript, welcome.suite(), settings.nativeAllowed()),
                        secret.keepAliveMac(transcript, welcome.suite()));
        boolean limited = Lane.isSecure(lane) && has(Feature.RENEWAL);
        Channel channel = new Channel(lane, outlet, macs, limited ? settings.keyLimitBytes() : Long.MAX_VALUE);
        channels.add(channel);
        return new Inlet(this, inbox, channel);
    }

    /** Moves a TLS channel to a new connection. Returns null if it has not joined, or is moving already. */
    @Nullable
    Inlet reattach(int lane, Outlet outlet) {
        Channel channel = has(Feature.RENEWAL) ? channels.find(lane) : null;
        return channel != null && channel.switchTo(outlet) ? new Inlet(this, inbox, channel) : null;
    }

    boolean hasJoined(int lane) {
        return channels.find(lane) != null;
    }

    /** Sets what runs, on any thread, when a TLS lane needs a new connection. The client has to dial that. */
    public void onRenewalDue(IntConsumer action) {
        onRenewalDue = action;
    }

    /** Tells both ends up to how many channels of each kind the client has opened by itself, or 0 for none. */
    public void announceChannels(int secure, int plain) {
        grown = new Signal.Channels(secure, plain);
        signal(grown);
    }

    /** Returns what was last announced for one kind. */
    public int grownChannels(boolean secure) {
        return secure ? grown.secure() : grown.plain();
    }

    /** Says whether the lane has held the session up so lately that others should take its share. */
    public boolean isResting(int lane) {
        return channels.isResting(lane);
    }

    /** Returns the link's round trip, or 0 if it has not been measured. */
    public long roundTripNanos() {
        return window.roundTripNanos();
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
        grant(window.open(channels.all().size()));
    }

    /** Sends a time stamp for the peer to echo. */
    public void probe() {
        if (has(Feature.FEEDBACK)) signal(new Signal.RoundTrip(false, age()));
    }

    /** Returns a moving average of the round trips, which includes the time in queues, or 0. */
    public long recentRoundTripNanos() {
        return window.recentRoundTripNanos();
    }

    /** Gives the client enough credit for a request. Nothing may be polled until the window is open. */
    public void inviteRequest() {
        grant(Protocol.REQUEST_CREDIT_BYTES);
    }

    /** Says whether the client has sent a request, or its first credit, which it gives just before one. */
    public boolean isAsked() {
        return inbox.isAsked();
    }

    /** Tells the client why it waits, if it can understand that and reads what we send. */
    public void sayWaiting(String reason) {
        if (has(Feature.WAITING) && isAlive() && unsentBytes(Lane.CONTROL) < MAX_UNSENT_ECHO_BYTES)
            signal(new Signal.Waiting(reason));
    }

    /** Returns the last reason for waiting that the peer gave, once. */
    public @Nullable String takeWaitReason() {
        return waitReason.getAndSet(null);
    }

    /** Counts one second. */
    public void tick() {
        if (!isAlive()) return;
        Signal.Ping ping = inbox.tick();
        if (unsentBytes(Lane.CONTROL) == 0) signal(ping);
        checkSilence(ping, "nothing came from the " + role().peer().label());
        if (role() != Role.CLIENT || !has(Feature.FEEDBACK)) return;
        for (Channel channel : channels.all()) {
            if (!channel.tick()) continue;
            if (channel.macs == null) write(channel.lane, Framing.encode(ping, welcome.features()));
            else keepAlive(channel.lane, channel.macs.keepAlives());
        }
    }

    private synchronized void keepAlive(int lane, FrameMac mac) {
        if (!closed) write(lane, Framing.plainKeepAlive(mac.next().mac(0, Unpooled.EMPTY_BUFFER)));
    }

    /** Holds a silence to our own timeout, whichever end has noticed it. The peer's timeout may be far longer. */
    private void checkSilence(Signal.Ping silence, String onAllLanes) {
        long timeout = settings.timeout().toSeconds();
        if (silence.silentSeconds() <= timeout) return;
        String what = silence.lane() == Lane.COUNT ? onAllLanes : Lane.describe(silence.lane()) + " stalled";
        inbox.fail(Faults.lost(what + " for " + timeout + " s"));
    }

    /** Acts on a signal as it arrives, on its channel's thread. */
    void onSignal(Channel from, Message signal) throws SieveException {
        if (signal instanceof Signal.Abort abort) {
            inbox.fail(abort.toException(role().peer()));
        } else if (signal instanceof Signal.Credit credit) {
            channels.onCredit();
            inbox.addCredit(credit.bytes());
        } else if (signal instanceof Signal.Waiting waiting) {
            waitReason.set(waiting.reason());
            wake();
        } else if (signal instanceof Signal.Ping ping) {
            checkSilence(ping, "nothing reached the " + role().peer().label());
        } else if (signal instanceof Signal.RoundTrip trip && trip.echo()) {
            window.onRoundTrip(age() - trip.stamp());
            boolean isShort = window.roundTripNanos() < SHORT_LINK_NANOS;
            if (!isShort && probesLeft.getAndUpdate(left -> Math.max(0, left - 1)) > 0) probe();
        } else if (signal instanceof Signal.RoundTrip trip) {
            if (unsentBytes(Lane.CONTROL) < MAX_UNSENT_ECHO_BYTES) signal(new Signal.RoundTrip(true, trip.stamp()));
        } else if (signal instanceof Declaration declaration) {
            views.onDeclaration(declaration);
        } else if (signal instanceof Signal.HeldUp heldUp) {
            channels.onHeldUp(heldUp.lane());
        } else if (signal instanceof Signal.Channels more && role() == Role.SERVER) {
            grown = more;
        } else if (signal == Signal.Empty.SWITCH) {
            from.onSwitch(role());
            renewIfDue(from);
        } else if (signal == Signal.Empty.SWITCHED) {
            from.onSwitched();
            renewIfDue(from);
        }
    }

    /** Replies need no credit, so a session that waits for its first turn could otherwise pile them up. */
    boolean expectsReplies() {
        return role() == Role.CLIENT || window.sizeBytes() > 0;
    }

    void reportHoldUp() {
        Signal.HeldUp heldUp = has(Feature.FEEDBACK) ? inbox.takeHoldUp(window.sizeBytes()) : null;
        if (heldUp != null) signal(heldUp);
    }

    void renewIfDue(Channel channel) {
        if (channel.takeRenewalDue()) onRenewalDue.accept(channel.lane);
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
            Channel.Macs macs = channels.get(lane).macs;
            if (macs != null) nonces.put(lane, macs.own().next());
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
                && channels.hasRoom()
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
                Channel.Macs macs = channels.get(frame.lane()).macs;
                frames.add(new IncomingFrame(
                        frame,
                        inbox.take(frame.lane()),
                        blocksReceived - 1,
                        macs == null ? null : macs.peers().next()));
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
        Channel channel = channels.find(lane);
        return channel == null ? 0 : channel.unsentBytes.get();
    }

    /** Says whether something waits for credit or room. */
    public boolean isBackedUp() {
        return backedUp;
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
        if (failure != null && channels.find(Lane.CONTROL) != null)
            channels.get(Lane.CONTROL).writeLast(Signal.Abort.of(failure));
        inbox.close(failure != null ? failure : Faults.lost("the session is closed"));
        while (!outbox.isEmpty()) outbox.remove().release();
        window.close();
        for (Channel channel : channels.all()) channel.close(failure != null);
        welcome.secret().close();
    }

    private void consumed(int bytes) {
        grant(window.consume(bytes, channels.all().size()));
    }

    private void grant(int bytes) {
        if (bytes == 0) return;
        inbox.grant(bytes);
        signal(new Signal.Credit(bytes));
    }

    private void signal(Signal signal) {
        write(Lane.CONTROL, Framing.encode(signal, welcome.features()));
    }

    private void write(int lane, ByteBuf frame) {
        channels.write(lane, frame);
        renewIfDue(channels.get(lane));
    }

    private long age() {
        return settings.clock().getAsLong() - originNanos;
    }
}
