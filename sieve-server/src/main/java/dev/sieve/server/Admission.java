package dev.sieve.server;

import dev.sieve.SieveException;
import dev.sieve.internal.os.Workers;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.protocol.Feature;
import dev.sieve.internal.protocol.Handshake;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Role;
import dev.sieve.internal.protocol.WindowBudget;
import dev.sieve.internal.transport.Acceptor;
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
    /** Past this, the one that has waited longest goes, so idle strangers can take neither all places nor all descriptors. */
    private static final int MAX_UNAUTHENTICATED = Acceptor.affordable(1024, 4);

    private static final Duration GREETING_TIME = Duration.ofSeconds(30);
    private static final int MAX_QUEUED_REFUSALS = 256;

    private final ServerOptions options;
    private final Tls tls;
    private final SessionTable sessions;
    private final Link.Settings settings;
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
        Set<Feature> features = Feature.builtIn();
        if (options.transport().fastAes()) features.add(Feature.FAST_AES);
        if (!options.requireSecure()) features.add(Feature.CLEAR);
        features.add(Feature.VIEW);
        if (!options.requireSecure() && options.marker().allowsClear()) features.add(Feature.CLEAR_GET);
        settings = new Link.Settings(
                Role.SERVER,
                features,
                WindowBudget.forThisProcess(),
                options.timeout(),
                options.transport().nativeAllowed(),
                options.advertise(),
                System::nanoTime);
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
                boolean secure = !Handshake.isPlain(first.getByte(first.readerIndex()));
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
        Handshake handshake = Handshake.accept(connection, secure, settings, sessions::findLink);
        CompletableFuture<?> greeted = connection
                .greet(handshake)
                .thenCompose(same -> attempt(() -> admit(connection, secure, handshake, address)));
        greeted.whenComplete((ignored, failure) -> {
            if (failure == null) {
                forget(connection);
                return;
            }
            Throwable cause = TlsFailures.unwrap(failure);
            // Reasons go only to a peer that TLS has authenticated.
            boolean explain = secure && cause instanceof SieveException;
            if (explain) handshake.refuse(Faults.of(cause));
            connection.close(explain);
            reports.execute(() -> options.listener().onRefused(address, TlsFailures.atServer(cause)));
        });
    }

    /** Checks the client's certificate off the event loop, since that reads the revocation list, and goes on there. */
    private CompletableFuture<Boolean> admit(Connection connection, boolean secure, Handshake handshake, String address)
            throws IOException {
        // A plain channel has proved that it knows the secret of its session, and so has that one's certificate.
        List<X509Certificate> owner = handshake.isFirst() ? connection.peerChain() : sessions.chainOf(handshake.link());
        List<X509Certificate> chain = secure ? connection.peerChain() : owner;
        if (!chain.get(0).equals(owner.get(0))) throw Handshake.unknownSession();
        return CompletableFuture.supplyAsync(() -> Optional.ofNullable(options.objection(chain)), checks)
                .thenComposeAsync(
                        objection -> attempt(() -> {
                            if (objection.isPresent())
                                throw new SieveException(SieveException.Kind.REFUSED, objection.get());
                            if (handshake.isFirst()) sessions.open(connection, chain, handshake.attempt(), address);
                            else connection.join();
                            return CompletableFuture.completedFuture(true);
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

    @Override
    public void close() {
        checks.shutdown();
        reports.shutdown();
    }
}
