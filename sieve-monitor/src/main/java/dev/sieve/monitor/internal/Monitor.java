package dev.sieve.monitor.internal;

import dev.sieve.SieveException;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.transport.Acceptor;
import dev.sieve.mark.Marking;
import dev.sieve.policy.internal.PolicyMarker;
import dev.sieve.policy.internal.Rules;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The sessions that are being watched, and the limits that they share. */
public final class Monitor {
    static final int MAX_SESSIONS = 4096;

    /** What may wait for a segment or a frame that is late. */
    static final long MAX_WAITING_BYTES =
            Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 4);

    private static final int MAX_OPEN_DOCUMENTS = 1024;

    /** The most text that a scanner holds. */
    private static final int SCANNER_BYTES = 6 << 20;

    final MonitorListener listener;
    final ViewFolder folder;
    final @Nullable Rules rules;
    final int maxOpenDocuments;
    final AtomicInteger openDocuments = new AtomicInteger();
    final AtomicLong waitingBytes = new AtomicLong();

    /** Guarded by this. The session that has been quiet for longest comes first. */
    private final Map<String, WatchedSession> sessions = new LinkedHashMap<>(16, 0.75f, true);

    /** Keeps views in a folder, which it makes if need be, and checks them if it is given a policy's marking. */
    public Monitor(Path out, long maxDiskBytes, @Nullable Marking policy, MonitorListener listener)
            throws SieveException {
        this.listener = listener;
        rules = policy == null ? null : ((PolicyMarker) policy.marker()).rules();
        folder = new ViewFolder(out, maxDiskBytes, listener);
        long fit = rules == null ? MAX_OPEN_DOCUMENTS : Runtime.getRuntime().maxMemory() / 2 / SCANNER_BYTES;
        maxOpenDocuments =
                Math.max(2 * Protocol.MAX_OPEN_FILES, Acceptor.affordable((int) Math.min(MAX_OPEN_DOCUMENTS, fit), 4));
    }

    /** Returns the taps by which a relay shows it the plain channels. With {@code block}, they pass on only what is checked. */
    public Relay.Taps taps(boolean block) {
        return (toServer, toClient, cut) -> new RelayedChannel(this, block, toServer, toClient, cut);
    }

    /** Says whether every view has been kept. */
    public boolean keptAll() {
        return folder.keptAll();
    }

    /** Returns the session with this id, and counts it as the last to have been heard from. */
    synchronized WatchedSession session(String id, boolean blocking) {
        return sessions.computeIfAbsent(id, unused -> new WatchedSession(this, id, blocking));
    }

    synchronized int sessionCount() {
        return sessions.size();
    }

    synchronized List<WatchedSession> quietestFirst() {
        return new ArrayList<>(sessions.values());
    }

    /** Reports what a session has left unfinished, and forgets it. */
    void end(WatchedSession session) {
        synchronized (this) {
            sessions.remove(session.id, session);
        }
        session.finish();
    }
}
