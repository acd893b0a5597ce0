package dev.sieve.server;

import dev.sieve.SieveException;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Message;
import dev.sieve.internal.protocol.Request;
import dev.sieve.internal.transfer.SessionDriver;
import dev.sieve.keys.Credentials;
import java.io.IOException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One client's session: takes its requests in turn until it leaves. */
final class ServerSession {
    /** Opening many channels, or finding that the plain ones are blocked, takes a client several seconds. */
    private static final Duration SET_UP_TIME = Duration.ofSeconds(10);

    private final ServerOptions options;
    private final Link link;
    private final List<X509Certificate> chain;
    private final ServerListener.Client client;

    private boolean hasTurn;
    private boolean working;
    private long idleSinceNanos;
    private @Nullable SieveException stop;

    ServerSession(ServerOptions options, Link link, List<X509Certificate> chain, String address) {
        this.options = options;
        this.link = link;
        this.chain = chain;
        client = new ServerListener.Client(Credentials.nameOf(chain.get(0)), address);
    }

    Link link() {
        return link;
    }

    List<X509Certificate> chain() {
        return chain;
    }

    /** Runs on the session's own thread. The client can send nothing until its turn brings it credit. */
    void run(Semaphore turns, Runnable askForRoom) {
        options.listener().onSessionStart(client);
        SieveException failure = new SieveException(SieveException.Kind.OTHER, "the server failed");
        try {
            while (!turns.tryAcquire(1, TimeUnit.SECONDS)) {
                link.checkAlive();
                askForRoom.run();
            }
            try {
                serve();
            } finally {
                turns.release();
            }
        } catch (IOException | InterruptedException | RuntimeException | OutOfMemoryError e) {
            failure = Faults.of(e);
        } finally {
            // Hanging up between requests is how a session ends.
            boolean orderly = link.isIdle() && failure.kind() == SieveException.Kind.CONNECTION;
            link.close(orderly && !isStopping() ? null : failure);
            options.listener().onSessionEnd(client, orderly ? null : failure);
        }
    }

    private void serve() throws IOException {
        SessionDriver driver = new SessionDriver(link);
        Requests requests = new Requests(options, client, link, driver);
        link.openWindow();
        setWorking(false);
        while (true) {
            Message request = driver.receive();
            setWorking(true);
            if (request instanceof Request.Put put) requests.put(put);
            if (request instanceof Request.Get get) requests.get(get);
            setWorking(false);
        }
    }

    private synchronized void setWorking(boolean value) throws SieveException {
        idleSinceNanos = System.nanoTime() + (hasTurn ? 0 : SET_UP_TIME.toNanos());
        hasTurn = true;
        working = value;
        if (stop != null) throw stop;
    }

    private synchronized boolean isStopping() {
        return stop != null;
    }

    /** Ends the session if it has had no request for so long, and says whether it did. Its client dials again at need. */
    synchronized boolean makeRoomIfIdle(Duration idle) {
        if (!hasTurn || working || stop != null || System.nanoTime() - idleSinceNanos < idle.toNanos()) return false;
        stopWhenIdle(new SieveException(
                SieveException.Kind.CONNECTION, "it closed an idle session to make room; run it again"));
        return true;
    }

    synchronized void stopWhenIdle(SieveException cause) {
        stop = cause;
        if (!working) link.cancel(cause);
    }
}
