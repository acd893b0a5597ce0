package dev.sieve.server;

import dev.sieve.SieveException;
import dev.sieve.internal.protocol.Attempt;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Message;
import dev.sieve.internal.protocol.Request;
import dev.sieve.internal.store.DiskBackend;
import dev.sieve.internal.transfer.SessionDriver;
import java.io.IOException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One client's session: takes its requests in turn until it leaves. */
final class ServerSession implements Turns.Holder {
    private final ServerOptions options;
    private final Link link;
    private final List<X509Certificate> chain;
    private final @Nullable Attempt attempt;
    private final ServerListener.Client client;
    private final SessionEvents events;
    private final SessionDriver driver;

    /** Opens when the session is over and has let go of its files. */
    private final CountDownLatch released = new CountDownLatch(1);

    private volatile boolean storing;
    private volatile boolean storingStream;
    private boolean working;
    private @Nullable SieveException stop;

    ServerSession(
            ServerOptions options,
            Link link,
            List<X509Certificate> chain,
            @Nullable Attempt attempt,
            ServerListener.Client client,
            SessionEvents events) {
        this.options = options;
        this.link = link;
        this.chain = chain;
        this.attempt = attempt;
        this.events = events;
        this.client = client;
        driver = new SessionDriver(link, events::flush);
    }

    Link link() {
        return link;
    }

    List<X509Certificate> chain() {
        return chain;
    }

    /** Says whether the same client opened this session after that one, and so has given that one up. */
    boolean replaces(ServerSession other) {
        return attempt != null && other.attempt != null && attempt.follows(other.attempt) && hasCertificateOf(other);
    }

    private boolean hasCertificateOf(ServerSession other) {
        return chain.get(0).equals(other.chain.get(0));
    }

    /** Runs on the session's own thread. {@code all} is a live view of the server's sessions. */
    void run(Turns turns, Collection<ServerSession> all) {
        Turns.Ticket ticket = turns.enter(this);
        SieveException failure = new SieveException(SieveException.Kind.OTHER, "the server failed");
        try {
            events.tell(listener -> listener.onSessionStart(client));
            serve(turns, ticket, all);
        } catch (IOException | InterruptedException | RuntimeException | OutOfMemoryError e) {
            failure = Faults.of(e);
        } finally {
            // Hanging up between requests is how a session ends.
            boolean orderly = link.isIdle() && failure.kind() == SieveException.Kind.CONNECTION;
            link.close(orderly && !isStopping() ? null : failure);
            ticket.leave();
            released.countDown();
            SieveException reported = orderly ? null : failure;
            events.tell(listener -> listener.onSessionEnd(client, reported));
            events.drain();
        }
    }

    private void serve(Turns turns, Turns.Ticket ticket, Collection<ServerSession> all)
            throws IOException, InterruptedException {

        // A client that only stays connected, as a watcher does, needs neither a turn nor a window.
        link.inviteRequest();
        while (!link.isAsked()) driver.awaitChange();
        awaitTurn(turns, ticket);
        link.openWindow();
        Message request = driver.receive();
        while (true) {
            setWorking(true);
            ServerOptions placed = options;
            Account account = options.account();
            if (account != null && request instanceof Request asked) {
                Account.Placed resolved = account.place(asked);
                placed = options.at(DiskBackend.at(resolved.root()));
                request = resolved.request();
            }
            Requests requests = new Requests(placed, client, link, driver, events);
            if (request instanceof Request.Put put) {
                awaitEarlierAttempts(all);
                storing = true;
                requests.put(put, () -> storingStream = true);
                storing = false;
                storingStream = false;
                Sweeper sweeper = options.sweeper();
                if (sweeper != null) sweeper.sweepAfter(placed.stored(), put);
            }
            if (request instanceof Request.Get get) requests.get(get);
            setWorking(false);
            ticket.finish(request instanceof Request.Get);
            request = driver.receive();
            awaitTurn(turns, ticket);
        }
    }

    private void awaitTurn(Turns turns, Turns.Ticket ticket) throws SieveException, InterruptedException {
        CountDownLatch granted = ticket.ask();
        WaitNotice notice = new WaitNotice(link, "other clients have all the turns");
        while (!hasOpened(granted)) {
            turns.review();
            if (notice.sendIfDue() && turns.isWarningDue()) {
                events.tell(listener ->
                        listener.onWarning("clients wait for a turn; raise --max-sessions, or give Java more memory"));
            }
        }
    }

    /**
     * Waits for the client's ended sessions to commit what they had received, so that this one does not store it again.
     * They go by certificate, because a client of an older release, or one that was started again, cannot name them.
     */
    private void awaitEarlierAttempts(Collection<ServerSession> all) throws SieveException, InterruptedException {
        WaitNotice notice = new WaitNotice(link, "it is still storing what an earlier attempt sent");
        for (ServerSession other : all) {
            if (other.link.isAlive() || !other.storing || !hasCertificateOf(other)) continue;
            while (!hasOpened(other.released)) notice.sendIfDue();
        }
    }

    /** Waits a moment for a latch, and throws if the session has failed. */
    private boolean hasOpened(CountDownLatch latch) throws SieveException, InterruptedException {
        if (latch.await(WaitNotice.LOOK_MILLIS, TimeUnit.MILLISECONDS)) return true;
        link.checkAlive();
        return false;
    }

    private synchronized void setWorking(boolean value) throws SieveException {
        working = value;
        if (stop != null) throw stop;
    }

    private synchronized boolean isStopping() {
        return stop != null;
    }

    @Override
    public long stalledNanos() {
        return driver.stalledNanos();
    }

    @Override
    public Turns.Delay delay() {
        if (events.isWaiting()) return Turns.Delay.LISTENERS;
        return storingStream || link.isBackedUp() ? Turns.Delay.PIPE : Turns.Delay.UNKNOWN;
    }

    @Override
    public void evict(boolean idle) {
        stopNow(new SieveException(
                SieveException.Kind.CONNECTION,
                idle
                        ? "it closed an idle session to make room; run it again"
                        : "it ended a transfer that made no progress, to make room for other clients; keep the "
                                + "data flowing, or ask its"
                                + " admin to give it more memory"));
    }

    /** Once this returns, the session starts no request. */
    synchronized void stopNow(SieveException cause) {
        stop = cause;
        link.cancel(cause);
    }

    synchronized void stopWhenIdle(SieveException cause) {
        stop = cause;
        if (!working) link.cancel(cause);
    }
}
