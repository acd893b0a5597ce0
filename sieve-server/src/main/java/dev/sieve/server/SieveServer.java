package dev.sieve.server;

import dev.sieve.SieveException;
import dev.sieve.internal.Internal;
import dev.sieve.internal.protocol.FrameMac;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.DiskBackend;
import dev.sieve.internal.transport.Acceptor;
import dev.sieve.internal.transport.Tls;
import dev.sieve.keys.Credentials;
import dev.sieve.keys.RevocationList;
import io.netty.channel.Channel;
import io.netty.channel.EventLoopGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;

/**
 * Receives files into a folder from the clients of one CA.
 *
 * <pre>{@code
 * Credentials keys = Credentials.load(Path.of("server.p12"));
 * try (SieveServer server = SieveServer.builder(Path.of("inbox"), keys).start()) {
 *     server.awaitClose();
 * }
 * }</pre>
 */
public final class SieveServer implements AutoCloseable {
    private static final Duration SWEEP_INTERVAL = Duration.ofHours(6);
    private static final Duration SHORTEST_SWEEP_INTERVAL = Duration.ofSeconds(1);

    private final ServerOptions options;
    private final Tls tls;
    private final EventLoopGroup group;
    private final SessionTable sessions;
    private final Admission admission;
    private final Channel socket;
    private final ScheduledExecutorService chores =
            Executors.newScheduledThreadPool(2, new DefaultThreadFactory("sieve-chores", true));
    private final CountDownLatch closed = new CountDownLatch(1);
    private Optional<String> revocationProblem = Optional.empty();

    SieveServer(ServerOptions options, Credentials credentials) throws SieveException {
        this.options = options;
        tls = Tls.forServer(credentials, options.transport());
        group = options.transport().newGroup("sieve-server");
        sessions = new SessionTable(options);
        admission = new Admission(options, tls, sessions);
        try {
            socket = Acceptor.bind(
                    options.transport().server(group).childHandler(admission),
                    options.listen(),
                    options.listener()::onWarning);
        } catch (SieveException e) {
            release();
            throw e;
        }
        startChores();
    }

    /** Starts on a server of a folder. */
    public static ServerBuilder builder(Path folder, Credentials credentials) {
        return new ServerBuilder(
                marker -> DiskBackend.serve(folder, true, marker), UnaryOperator.identity(), credentials);
    }

    /** For the {@code sieve} command, which opens the store itself to encrypt what arrives. It is no part of the API. */
    @Internal
    public static ServerBuilder builder(Backend stored, Backend incoming, Credentials credentials) {
        return new ServerBuilder(marker -> stored, same -> incoming, credentials);
    }

    /** Returns where it listens, with the port that it was given if it asked for any. */
    public InetSocketAddress address() {
        return new InetSocketAddress(
                options.listen().getAddress(), ((InetSocketAddress) socket.localAddress()).getPort());
    }

    Backend store() {
        return options.stored();
    }

    /** Waits until another thread has closed the server. */
    public void awaitClose() throws InterruptedException {
        closed.await();
    }

    /** Stops listening, lets transfers go on for the grace period, and leaves the rest to be resumed. */
    @Override
    public synchronized void close() {
        if (closed.getCount() == 0) return;
        socket.close().awaitUninterruptibly();
        sessions.close(options.grace());
        release();
        closed.countDown();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // They run until the executor is shut down.
    private void startChores() {
        if (options.transport().nativeAllowed()) chores.execute(FrameMac::loadNative);
        chores.scheduleWithFixedDelay(this::followRevocations, 0, 1, TimeUnit.SECONDS);
        Duration interval = Collections.min(
                List.of(SWEEP_INTERVAL, Collections.max(List.of(SHORTEST_SWEEP_INTERVAL, options.keepPartial()))));
        chores.scheduleWithFixedDelay(
                () -> options.stored().sweep("", Integer.MAX_VALUE, options.keepPartial()),
                0,
                interval.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    private void followRevocations() {
        sessions.endObjectionable();
        RevocationList revoked = options.revoked();
        Optional<String> problem = revoked == null ? Optional.empty() : revoked.problem();
        if (!problem.equals(revocationProblem)) problem.ifPresent(options.listener()::onWarning);
        revocationProblem = problem;
    }

    private void release() {
        chores.shutdownNow();
        group.shutdownGracefully(0, 2, TimeUnit.SECONDS).awaitUninterruptibly();
        admission.close();
        tls.close();
    }
}
