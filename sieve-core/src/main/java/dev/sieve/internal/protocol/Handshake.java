package dev.sieve.internal.protocol;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveException;
import dev.sieve.internal.text.Remedy;
import io.netty.buffer.Unpooled;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Opens one channel, at either end. It does no I/O: its owner gives it the bytes that it asks for, and it writes its
 * own to an {@link Outlet}. When it wants no more, the owner calls {@link #join}.
 *
 * <pre>
 *            client                                  server
 * first TLS  HELLO                              ->
 *                                               <-   WELCOME, or ABORT
 * later TLS  JOIN, or REJOIN                    ->
 *                                               <-   JOINED, or ABORT
 * plain      opening: session, index, nonce     ->
 *                                               <-   nonce
 *            proof that it knows the secret     ->
 *                                               <-   proof
 * </pre>
 *
 * <p>The server's last message is written by {@link #join}, so that it can first check the client's certificate.
 */
public final class Handshake {
    /** How much a client writes on a plain channel before its first frame. */
    public static final int PLAIN_JOIN_BYTES = PlainJoin.OPENING_BYTES + SessionSecret.PROOF_BYTES;

    /** The first frame on a secure channel is never shorter. */
    public static final int MIN_GREETING_BYTES = Framing.SECURE_HEADER_BYTES + Framing.padded(0);

    /** The server's sessions. */
    public interface Sessions {
        @Nullable
        Link find(byte[] sessionId);
    }

    /** What is awaited, and how long it is. A TLS message starts with a header that gives the rest of its length. */
    private enum State {
        WELCOME(Framing.SECURE_HEADER_BYTES),
        JOINED(Framing.SECURE_HEADER_BYTES),
        SERVER_NONCE(PlainJoin.NONCE_BYTES),
        SERVER_PROOF(SessionSecret.PROOF_BYTES),
        HELLO_OR_JOIN(Framing.SECURE_HEADER_BYTES),
        OPENING(PlainJoin.OPENING_BYTES),
        CLIENT_PROOF(SessionSecret.PROOF_BYTES),
        NOTHING(0);

        private final int bytes;

        State(int bytes) {
            this.bytes = bytes;
        }
    }

    private final Outlet outlet;
    private final Link.Settings settings;
    private Sessions sessions = id -> null;
    private State state;
    private @Nullable ByteBuffer header;
    private @Nullable Link link;
    private @Nullable Attempt attempt;
    private int lane = Lane.CONTROL;
    private boolean rejoins;
    private byte[] transcript = new byte[0];

    private Handshake(Outlet outlet, Link.Settings settings, State state) {
        this.outlet = outlet;
        this.settings = settings;
        this.state = state;
    }

    /** Starts a session, as a client. */
    public static Handshake open(Outlet outlet, Link.Settings settings, Attempt attempt) {
        Handshake handshake = new Handshake(outlet, settings, State.WELCOME);
        Attempt named = settings.features().contains(Feature.ATTEMPTS) ? attempt : null;
        handshake.send(new Greeting.Hello(Protocol.VERSION, Protocol.VERSION, settings.features(), named));
        return handshake;
    }

    /** Adds a channel to a session, or gives a TLS channel that it has a new connection, as a client. */
    public static Handshake extend(Outlet outlet, Link link, int lane) {
        boolean secure = Lane.isSecure(lane);
        Handshake handshake = new Handshake(outlet, link.settings(), secure ? State.JOINED : State.SERVER_NONCE);
        handshake.link = link;
        handshake.lane = lane;
        if (secure) {
            handshake.rejoins = link.hasJoined(lane);
            handshake.send(new Greeting.Join(link.sessionId(), lane, handshake.rejoins));
        } else {
            handshake.transcript = PlainJoin.start(link.sessionId(), lane - Protocol.MAX_CHANNELS)
                    .opening();
            handshake.send(handshake.transcript);
        }
        return handshake;
    }

    /** Answers a client, as a server. */
    public static Handshake accept(Outlet outlet, boolean secure, Link.Settings settings, Sessions sessions) {
        Handshake handshake = new Handshake(outlet, settings, secure ? State.HELLO_OR_JOIN : State.OPENING);
        handshake.sessions = sessions;
        return handshake;
    }

    /** Says whether a connection that starts with this byte is a plain channel. Any other is taken for TLS. */
    public static boolean isPlain(byte first) {
        return PlainJoin.startsWith(first);
    }

    /** Says whether the first frame on a secure channel may start with this byte. No text does. */
    public static boolean startsGreeting(byte first) {
        return first >= FrameType.HELLO.code() && first <= FrameType.ABORT.code();
    }

    /** Takes the start of a secure channel's first frame, and returns its whole length. */
    public static int greetingBytes(byte[] start) throws SieveException {
        return Framing.SECURE_HEADER_BYTES + Framing.padded(bodyBytes(start));
    }

    private static int bodyBytes(byte[] header) throws SieveException {
        int length = ByteBuffer.wrap(header).getInt(1);
        if (length < 0 || length > Protocol.MAX_SIGNAL_BYTES) throw Faults.violation("a greeting is too long");
        return length;
    }

    /** Reads a secure channel's whole first frame, without acting on it. */
    public static Message peek(byte[] frame) throws SieveException {
        int start = Framing.SECURE_HEADER_BYTES;
        return FrameType.of(frame[0]).read(Arrays.copyOfRange(frame, start, start + bodyBytes(frame)), Set.of());
    }

    /** Takes a secure channel's whole first frame, after which the channel may join. */
    public void receiveGreeting(byte[] frame) throws SieveException {
        receive(Arrays.copyOf(frame, Framing.SECURE_HEADER_BYTES));
        receive(Arrays.copyOfRange(frame, Framing.SECURE_HEADER_BYTES, frame.length));
    }

    /** Returns how many bytes {@link #receive} takes next, or 0 once the channel may join. */
    public int wantedBytes() {
        return header == null ? state.bytes : Framing.padded(header.getInt(1));
    }

    public void receive(byte[] bytes) throws SieveException {
        state = switch (state) {
            case WELCOME, JOINED, HELLO_OR_JOIN -> onFramePart(bytes);
            case SERVER_NONCE -> onServerNonce(bytes);
            case OPENING -> onOpening(bytes);
            case SERVER_PROOF -> onProof(Role.SERVER, bytes, "its other end is not our server");
            case CLIENT_PROOF -> onProof(Role.CLIENT, bytes, "a plain channel gave a wrong proof");
            case NOTHING -> throw new IllegalStateException("the handshake is over");
        };
    }

    /** Returns the session that the channel opens or names. */
    public Link link() {
        return requireNonNull(link);
    }

    /** Returns the attempt that the client's hello named, if any. */
    public @Nullable Attempt attempt() {
        return attempt;
    }

    /** Says whether this channel opens a session, and does not join one. */
    public boolean isFirst() {
        return lane == Lane.CONTROL && !rejoins;
    }

    /** Makes the channel part of its session, and returns where its further bytes go. */
    public Inlet join() throws SieveException {
        if (state != State.NOTHING) throw new IllegalStateException("the handshake is not over");
        Inlet inlet = rejoins ? link().reattach(lane, outlet) : link().attach(lane, outlet, transcript);
        if (inlet == null) throw joinedTwice();
        if (settings.role() == Role.SERVER) {
            if (isFirst()) send(link().welcome());
            else if (Lane.isSecure(lane)) send(Signal.Empty.JOINED);
            else send(link().welcome().secret().proof(Role.SERVER, transcript));
        }
        if (isFirst()) link().probe();
        return inlet;
    }

    /** Tells the client why it is turned away. That is only for a channel that TLS has authenticated. */
    public void refuse(SieveException reason) {
        send(Signal.Abort.of(reason));
    }

    private State onFramePart(byte[] bytes) throws SieveException {
        ByteBuffer start = header;
        if (start == null) {
            bodyBytes(bytes);
            header = ByteBuffer.wrap(bytes);
            return state;
        }
        header = null;
        Message message = FrameType.of(start.get(0)).read(Arrays.copyOf(bytes, start.getInt(1)), Set.of());
        // A server that has restarted refuses the channel, but the real cause is that the session was lost.
        if (state == State.JOINED) link().checkAlive();
        if (state == State.HELLO_OR_JOIN && message instanceof Greeting.Hello hello) onHello(hello);
        else if (state == State.HELLO_OR_JOIN && message instanceof Greeting.Join join) onJoin(join);
        else if (state == State.WELCOME && message instanceof Greeting.Welcome welcome) onWelcome(welcome);
        else if (state != State.HELLO_OR_JOIN && message instanceof Signal.Abort abort)
            throw abort.toException(Role.SERVER);
        else if (state != State.JOINED || message != Signal.Empty.JOINED) {
            throw Faults.violation(message.type() + " in place of a greeting");
        }
        return State.NOTHING;
    }

    private void onHello(Greeting.Hello hello) throws SieveException {
        if (hello.lowestVersion() > Protocol.VERSION || hello.highestVersion() < Protocol.VERSION) {
            throw refusal("this server speaks protocol version " + Protocol.VERSION + ", and the client "
                    + hello.lowestVersion() + " to " + hello.highestVersion() + "; upgrade the older of the two");
        }
        if (hello.features().contains(Feature.CLEAR) && !settings.features().contains(Feature.CLEAR)) {
            throw refusal("this server " + Remedy.REQUIRE_SECURE + "; " + Remedy.SEND_SECURE);
        }
        attempt = hello.attempt();
        Set<Feature> agreed = EnumSet.noneOf(Feature.class);
        for (Feature feature : settings.features()) {
            // A get asks for nothing, so the server offers clear channels unasked.
            boolean offer = feature == Feature.CLEAR || feature == Feature.CLEAR_GET;
            if (offer || hello.features().contains(feature)) agreed.add(feature);
        }
        byte[] id = SessionSecret.randomBytes(Protocol.SESSION_ID_BYTES);
        InetSocketAddress advertised = settings.advertised();
        link = new Link(
                settings,
                new Greeting.Welcome(
                        Protocol.VERSION,
                        agreed,
                        id,
                        SessionSecret.generate(),
                        advertised == null ? "" : advertised.getHostString(),
                        advertised == null ? 0 : advertised.getPort()));
    }

    private void onWelcome(Greeting.Welcome welcome) throws SieveException {
        if (welcome.version() != Protocol.VERSION) {
            throw refusal("the server speaks protocol version " + welcome.version() + ", and this client "
                    + Protocol.VERSION + "; upgrade the older of the two");
        }
        link = new Link(settings, welcome);
    }

    private void onJoin(Greeting.Join join) throws SieveException {
        link = sessions.find(join.sessionId());
        if (link == null) throw unknownSession();
        rejoins = join.again();
        if (join.index() == Lane.CONTROL && !rejoins) throw joinedTwice();
        lane = join.index();
    }

    private State onOpening(byte[] opening) throws SieveException {
        PlainJoin join = PlainJoin.read(opening);
        link = sessions.find(join.sessionId());
        if (link == null || !link.has(Feature.CLEAR)) throw unknownSession();
        lane = join.lane();
        byte[] nonce = SessionSecret.randomBytes(PlainJoin.NONCE_BYTES);
        transcript = join.transcript(nonce);
        send(nonce);
        return State.CLIENT_PROOF;
    }

    private State onServerNonce(byte[] nonce) throws SieveException {
        transcript = PlainJoin.read(transcript).transcript(nonce);
        send(link().welcome().secret().proof(Role.CLIENT, transcript));
        return State.SERVER_PROOF;
    }

    private State onProof(Role prover, byte[] proof, String ifWrong) throws SieveException {
        if (!MessageDigest.isEqual(proof, link().welcome().secret().proof(prover, transcript))) throw refusal(ifWrong);
        return State.NOTHING;
    }

    private void send(Message message) {
        outlet.write(Framing.encode(message, Set.of()), () -> {});
    }

    private void send(byte[] bytes) {
        outlet.write(Unpooled.wrappedBuffer(bytes), () -> {});
    }

    /** Also the answer to a client that names another's session, so that it learns nothing of that. */
    public static SieveException unknownSession() {
        return refusal("a channel names no session of this server; behind a load balancer, " + Remedy.ADVERTISE);
    }

    private static SieveException joinedTwice() {
        return refusal("a channel joined twice, or after its session had ended");
    }

    private static SieveException refusal(String reason) {
        return new SieveException(SieveException.Kind.REFUSED, reason);
    }
}
