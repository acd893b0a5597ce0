package dev.sieve.server;

import dev.sieve.SieveException;
import dev.sieve.internal.os.Workers;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.protocol.Greeting;
import dev.sieve.internal.protocol.Lane;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Message;
import dev.sieve.internal.protocol.PlainJoin;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.protocol.SessionSecret;
import dev.sieve.internal.protocol.SessionSecret.Role;
import dev.sieve.internal.protocol.Signal;
import dev.sieve.internal.transport.Addresses;
import dev.sieve.internal.transport.Connection;
import dev.sieve.internal.transport.Tls;
import dev.sieve.internal.transport.TlsFailures;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Takes each new connection through its greeting, to a new session, to a session that it joins, or to a refusal. */
final class Admission extends ChannelInitializer<Channel> implements AutoCloseable {
    /** Past this, the one that has waited longest goes, so idle strangers cannot keep a real client out. */
    private static final int MAX_UNAUTHENTICATED = 1024;

    private static final Duration GREETING_TIME = Duration.ofSeconds(30);
    private static final int MAX_QUEUED_REFUSALS = 256;

    private final ServerOptions options;
    private final Tls tls;
    private final SessionTable sessions;
    private final Set<Connection> unauthenticated = new LinkedHashSet<>();
    private final ExecutorService checks = Workers.pool("sieve-admission", 1);

    /** Listeners may block, which an event loop must not. A flood of refusals is not all reported. */
    private final ExecutorService reports = new ThreadPoolExecutor(
            0,
            1,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(MAX_QUEUED_REFUSALS),
            new DefaultThreadFactory("sieve-refusals", true),
            new ThreadPoolExecutor.DiscardPolicy());

    Admission(ServerOptions options, Tls tls, SessionTable sessions) {
        this.options = options;
        this.tls = tls;
        this.sessions = sessions;
    }

    @Override
    protected void initChannel(Channel channel) {
        Connection connection = new Connection(channel);
        connection.limitGreeting(GREETING_TIME);
        connection.onClose(() -> forget(connection));
        remember(connection);
        channel.pipeline().addFirst(new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object message) {
                ByteBuf first = (ByteBuf) message;
                boolean secure = !PlainJoin.startsWith(first.getByte(first.readerIndex()));
                if (secure) context.pipeline().addAfter(context.name(), null, tls.serverHandler());
                greet(connection, secure);
                context.pipeline().remove(this);
                context.fireChannelRead(message);
            }
        });
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The last stage takes every outcome.
    private void greet(Connection connection, boolean secure) {
        String address = Addresses.format(connection.channel().remoteAddress());
        CompletableFuture<?> greeted = secure
                ? connection
                        .readMessage()
                        .thenCompose(message -> attempt(() -> greetSecure(connection, message, address)))
                : connection
                        .read(PlainJoin.OPENING_BYTES)
                        .thenCompose(opening -> attempt(() -> greetPlain(connection, opening)));
        greeted.whenComplete((ignored, failure) -> {
            if (failure == null) {
                forget(connection);
                return;
            }
            Throwable cause = TlsFailures.unwrap(failure);
            // Reasons go only to a peer that TLS has authenticated.
            boolean explain = secure && cause instanceof SieveException;
            if (explain) connection.send(Signal.Abort.of(Faults.of(cause)));
            connection.close(explain);
            reports.execute(() -> options.listener().onRefused(address, TlsFailures.atServer(cause)));
        });
    }

    private CompletableFuture<Boolean> greetSecure(Connection connection, Message greeting, String address)
            throws IOException {
        List<X509Certificate> chain = connection.peerChain();
        return ifAdmitted(connection, chain, () -> admit(connection, greeting, chain, address));
    }

    private boolean admit(Connection connection, Message greeting, List<X509Certificate> chain, String address)
            throws SieveException {
        if (greeting instanceof Greeting.Hello hello) {
            sessions.open(connection, welcome(hello), chain, address);
        } else if (greeting instanceof Greeting.Join join) {
            ServerSession session = sessions.find(join.sessionId());
            if (session == null || !session.chain().get(0).equals(chain.get(0))) throw unknownSession();
            if (!connection.join(session.link(), Lane.of(true, join.index()), null)) throw joinedTwice();
            connection.send(Signal.Empty.JOINED);
        } else {
            throw Faults.violation(greeting.type() + " in place of a greeting");
        }
        return true;
    }

    private Greeting.Welcome welcome(Greeting.Hello hello) throws SieveException {
        if (hello.lowestVersion() > Protocol.VERSION || hello.highestVersion() < Protocol.VERSION) {
            throw refusal("this server speaks protocol version " + Protocol.VERSION + ", and the client "
                    + hello.lowestVersion() + " to " + hello.highestVersion() + "; upgrade the older of the two");
        }
        if (options.requireSecure() && (hello.features() & Greeting.CLEAR) != 0) {
            throw refusal(
                    "this server requires everything to be encrypted (--require-secure); send with --secure-only");
        }
        int features = options.transport().fastAes() ? hello.features() & Greeting.FAST_AES : 0;
        if (!options.requireSecure()) {
            features |= Greeting.CLEAR | (options.marker().allowsClear() ? Greeting.CLEAR_GET : 0);
        }
        InetSocketAddress advertise = options.advertise();
        return new Greeting.Welcome(
                Protocol.VERSION,
                features,
                SessionSecret.randomBytes(Protocol.SESSION_ID_BYTES),
                SessionSecret.generate(),
                advertise == null ? "" : advertise.getHostString(),
                advertise == null ? 0 : advertise.getPort());
    }

    private CompletableFuture<Boolean> greetPlain(Connection connection, byte[] opening) throws SieveException {
        PlainJoin join = PlainJoin.read(opening);
        ServerSession session = sessions.find(join.sessionId());
        if (session == null || options.requireSecure()) throw unknownSession();
        byte[] nonce = SessionSecret.randomBytes(PlainJoin.NONCE_BYTES);
        byte[] transcript = join.transcript(nonce);
        connection.send(nonce);
        return connection
                .read(SessionSecret.PROOF_BYTES)
                .thenCompose(proof -> attempt(() -> {
                    SessionSecret secret = session.welcome().secret();
                    if (!MessageDigest.isEqual(proof, secret.proof(Role.CLIENT, transcript))) {
                        throw refusal("a plain channel gave a wrong proof");
                    }
                    return ifAdmitted(
                            connection, session.chain(), () -> joinPlain(connection, session, join.lane(), transcript));
                }));
    }

    private boolean joinPlain(Connection connection, ServerSession session, int lane, byte[] transcript)
            throws SieveException {
        SessionSecret secret = session.welcome().secret();
        Link.Macs macs = Link.Macs.of(
                Role.SERVER,
                secret,
                transcript,
                session.welcome().suite(),
                options.transport().nativeAllowed());
        if (!connection.join(session.link(), lane, macs)) throw joinedTwice();
        connection.send(secret.proof(Role.SERVER, transcript));
        return true;
    }

    /** Checks a certificate off the event loop, since that reads the revocation list, and goes on with it there. */
    private CompletableFuture<Boolean> ifAdmitted(
            Connection connection, List<X509Certificate> chain, Callable<Boolean> next) {
        return CompletableFuture.supplyAsync(() -> Optional.ofNullable(options.objection(chain)), checks)
                .thenComposeAsync(
                        objection -> attempt(() -> {
                            if (objection.isPresent()) throw refusal(objection.get());
                            return CompletableFuture.completedFuture(next.call());
                        }),
                        connection.channel().eventLoop());
    }

    private static CompletableFuture<Boolean> attempt(Callable<CompletableFuture<Boolean>> step) {
        try {
            return step.call();
        } catch (Exception e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private synchronized void remember(Connection connection) {
        if (unauthenticated.size() == MAX_UNAUTHENTICATED) {
            Connection oldest = unauthenticated.iterator().next();
            unauthenticated.remove(oldest);
            oldest.close(false);
        }
        unauthenticated.add(connection);
    }

    private synchronized void forget(Connection connection) {
        unauthenticated.remove(connection);
    }

    private static SieveException unknownSession() {
        return refusal("a channel names no session of this server; behind a load balancer, serve with --advertise");
    }

    private static SieveException joinedTwice() {
        return refusal("a channel joined twice, or after its session had ended");
    }

    private static SieveException refusal(String reason) {
        return new SieveException(SieveException.Kind.REFUSED, reason);
    }

    @Override
    public void close() {
        checks.shutdown();
        reports.shutdown();
    }
}
