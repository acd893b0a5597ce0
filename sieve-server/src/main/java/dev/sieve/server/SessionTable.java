package dev.sieve.server;

import dev.sieve.SieveException;
import dev.sieve.internal.os.Workers;
import dev.sieve.internal.protocol.Attempt;
import dev.sieve.internal.protocol.Handshake;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.transport.Connection;
import dev.sieve.keys.Credentials;
import java.nio.ByteBuffer;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The live sessions. Each has a thread of its own, so a slow disk or hook holds up no other client. */
final class SessionTable {
    /** Sessions that are idle or wait for their turn hold a thread and a socket, and no window. */
    private static final int MAX_WAITING = 1024;

    /** After the grace period, for the files in hand to be left resumable and the clients to hear why. */
    private static final Duration LAST_WAIT = Duration.ofSeconds(5);

    private final ServerOptions options;
    private final Turns turns;
    private final AtomicInteger unheardEvents = new AtomicInteger();
    private final Map<ByteBuffer, ServerSession> sessions = new ConcurrentHashMap<>();
    private final ExecutorService threads = Workers.unbounded("sieve-session");
    private boolean closing;

    SessionTable(ServerOptions options) {
        this.options = options;
        int windows = Math.max(options.maxSessions(), ServerBuilder.sessionsThatFit());
        turns = new Turns(options.maxSessions(), windows, options.timeout(), System::nanoTime);
    }

    /** Makes a connection the first channel of a new session. To be called on that connection's thread. */
    synchronized void open(Connection first, List<X509Certificate> chain, @Nullable Attempt attempt, String address)
            throws SieveException {
        if (closing) throw stopping();
        if (sessions.size() >= options.maxSessions() + MAX_WAITING && !turns.evictIdle()) {
            throw new SieveException(SieveException.Kind.CONNECTION, "it has too many sessions; try again later");
        }
        Link link = first.link();
        ServerListener.Client client = new ServerListener.Client(Credentials.nameOf(chain.get(0)), address);
        SessionEvents events = new SessionEvents(options.listener(), link, unheardEvents);
        ServerSession session = new ServerSession(options, link, chain, attempt, client, events);
        for (ServerSession other : sessions.values()) {
            // A server that was paused may read the greetings in any order.
            if (other.replaces(session)) throw replaced();
            if (session.replaces(other)) other.stopNow(replaced());
        }
        ByteBuffer id = ByteBuffer.wrap(link.sessionId());
        sessions.put(id, session);
        first.join();
        threads.execute(() -> {
            try {
                session.run(turns, sessions.values());
            } finally {
                sessions.remove(id);
            }
        });
    }

    @Nullable
    Link findLink(byte[] id) {
        ServerSession session = sessions.get(ByteBuffer.wrap(id));
        return session == null ? null : session.link();
    }

    List<X509Certificate> chainOf(Link link) throws SieveException {
        ServerSession session = sessions.get(ByteBuffer.wrap(link.sessionId()));
        if (session == null) throw Handshake.unknownSession();
        return session.chain();
    }

    void endObjectionable() {
        for (ServerSession session : sessions.values()) {
            String objection = options.objection(session.chain());
            if (objection != null) session.link().cancel(new SieveException(SieveException.Kind.REFUSED, objection));
        }
    }

    void close(Duration grace) {
        synchronized (this) {
            closing = true;
            threads.shutdown();
        }
        for (ServerSession session : sessions.values()) session.stopWhenIdle(stopping());
        if (awaitEnd(grace)) return;
        for (ServerSession session : sessions.values()) session.link().cancel(stopping());
        awaitEnd(LAST_WAIT);
    }

    private boolean awaitEnd(Duration limit) {
        try {
            return threads.awaitTermination(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    static SieveException replaced() {
        return new SieveException(SieveException.Kind.CONNECTION, "the client has given this session up for a new one");
    }

    private static SieveException stopping() {
        return new SieveException(
                SieveException.Kind.CONNECTION, "it is shutting down; run it again to resume when it is back");
    }
}
