package dev.sieve.client;

import dev.sieve.SieveException;
import dev.sieve.internal.os.Workers;
import dev.sieve.internal.protocol.Attempt;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.protocol.Handshake;
import dev.sieve.internal.protocol.Inlet;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Outlet;
import dev.sieve.internal.transport.Pipe;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Opens each channel by running ssh, which starts Sieve at the far end. */
final class SshDialer implements Dialer {
    /** By default sshd starts to drop connections when ten have yet to log in, and others may be logging in too. */
    private static final int MAX_LOGINS_AT_ONCE = 6;

    /** How long the far end gets to put its files away and exit, after which ssh ends by itself. */
    private static final Duration EXIT_TIME = Duration.ofSeconds(3);

    private final SshLogin login;
    private final Duration timeout;

    /** The processes that have not been seen to end, and whether each has joined a session. Guarded by this. */
    private final Map<SshProcess, Boolean> running = new HashMap<>();

    private boolean closed;
    private boolean hasLoggedIn;
    private @Nullable ExecutorService logins;

    SshDialer(SshLogin login, ClientOptions options) {
        this.login = login;
        timeout = options.timeout();
        if (options.allowClear() || options.sending().marker().allowsClear())
            options.listener().onNote("over ssh everything is encrypted, so nothing travels clear");
    }

    @Override
    public Route open(Link.Settings settings, Attempt attempt) throws SieveException {
        SshLogin.Use use = hasLoggedIn ? SshLogin.Use.RECONNECT : SshLogin.Use.FIRST;
        Link link = connect(use, timeout, outlet -> Handshake.open(outlet, settings, attempt));
        hasLoggedIn = true;
        return new SshRoute(link);
    }

    private final class SshRoute implements Route {
        private final Link link;
        private @Nullable CompletableFuture<?> firstJoin;

        SshRoute(Link link) {
            this.link = link;
        }

        @Override
        public Link link() {
            return link;
        }

        /** The others wait for the first, since a burst of refused logins can get an address banned. */
        @Override
        public synchronized CompletableFuture<?> join(int lane, Duration limit) {
            if (firstJoin != null) return firstJoin.thenCompose(joined -> dial(lane, limit));
            firstJoin = dial(lane, limit);
            return firstJoin;
        }

        private CompletableFuture<Link> dial(int lane, Duration limit) {
            CompletableFuture<Link> joined = new CompletableFuture<>();
            logins().execute(() -> {
                try {
                    link.checkAlive();
                    joined.complete(connect(SshLogin.Use.JOIN, limit, outlet -> Handshake.extend(outlet, link, lane)));
                } catch (SieveException | RuntimeException e) {
                    joined.completeExceptionally(e);
                }
            });
            return joined;
        }

        @Override
        public void checkDispensable(IOException failure) throws SieveException {
            link.checkAlive();
        }
    }

    /** Its threads end when idle, so it needs no closing. */
    private synchronized ExecutorService logins() {
        if (logins == null) logins = Workers.pool("sieve-ssh-login", MAX_LOGINS_AT_ONCE);
        return logins;
    }

    private Link connect(SshLogin.Use use, Duration limit, Function<Outlet, Handshake> greeting) throws SieveException {
        SshProcess ssh = start(use);
        CompletableFuture<Link> joined = new CompletableFuture<>();
        Workers.once("sieve-pipe-reader", () -> read(ssh, use, greeting, joined));
        Throwable failure;
        try {
            return joined.get(limit.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            failure = e.getCause() == null ? e : e.getCause();
        } catch (TimeoutException e) {
            failure = SshFailures.noAnswer(login, limit);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            failure = new SieveException(SieveException.Kind.OTHER, "interrupted", "run it again", e);
        }
        ssh.pipe.close(false);
        stop(ssh, Duration.ZERO);
        throw Faults.of(failure);
    }

    private synchronized SshProcess start(SshLogin.Use use) throws SieveException {
        if (closed) throw Faults.lost("the session is closed");
        SshProcess ssh = new SshProcess(login, use);
        running.put(ssh, false);
        return ssh;
    }

    private void read(
            SshProcess ssh, SshLogin.Use use, Function<Outlet, Handshake> greeting, CompletableFuture<Link> joined) {
        try {
            Handshake handshake = greeting.apply(ssh.pipe);
            handshake.receiveGreeting(ssh.readGreeting());
            Inlet inlet = Pipe.join(handshake);
            synchronized (this) {
                running.replace(ssh, true);
            }
            CompletableFuture<?> unused =
                    ssh.pipe.closing().thenRun(() -> Workers.once("sieve-ssh-exit", () -> stop(ssh, EXIT_TIME)));
            joined.complete(handshake.link());
            ssh.pipe.feed(inlet, () -> SshFailures.lost(login, ssh.ending()));
        } catch (Pipe.StrayTextException text) {
            joined.completeExceptionally(SshFailures.strayText(login, String.valueOf(text.getMessage())));
        } catch (SieveException | RuntimeException | OutOfMemoryError e) {
            joined.completeExceptionally(e);
        } catch (IOException e) {
            joined.completeExceptionally(SshFailures.beforeGreeting(login, use, ssh.ending()));
        }
    }

    private void stop(SshProcess ssh, Duration grace) {
        ssh.stop(grace);
        synchronized (this) {
            running.remove(ssh);
        }
    }

    @Override
    public void hangUp() {
        end(Duration.ZERO);
    }

    /** When this returns, no ssh is left. */
    @Override
    public void close() {
        end(EXIT_TIME);
    }

    private void end(Duration grace) {
        List<SshProcess> joined = new ArrayList<>();
        List<SshProcess> loggingIn = new ArrayList<>();
        synchronized (this) {
            closed = true;
            running.forEach((ssh, hasJoined) -> (hasJoined ? joined : loggingIn).add(ssh));
        }
        long deadline = System.nanoTime() + grace.toNanos();
        for (SshProcess ssh : joined) ssh.pipe.close(false);
        for (SshProcess ssh : loggingIn) stop(ssh, Duration.ZERO);
        for (SshProcess ssh : joined) stop(ssh, Duration.ofNanos(deadline - System.nanoTime()));
    }
}
