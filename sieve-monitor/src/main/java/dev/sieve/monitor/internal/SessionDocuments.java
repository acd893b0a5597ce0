package dev.sieve.monitor.internal;

import dev.sieve.SieveException;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.protocol.ViewFrame.Event;
import dev.sieve.internal.protocol.ViewFrame.Kind;
import io.netty.buffer.ByteBuf;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Shares a session's blocks out among its documents. It takes them in order. */
final class SessionDocuments {
    /** For each gap, this many documents that lay wholly inside it are reported. */
    private static final int MAX_REPORTED_LOST = 1024;

    private final Monitor monitor;
    private final String session;
    private final NavigableMap<Long, WatchedDocument> open = new TreeMap<>();

    /** The open documents that have had text since they were last searched to their last byte. */
    private final Set<WatchedDocument> unsearched = new HashSet<>();

    /** Those of them that have text in the last block. */
    private final Set<WatchedDocument> growing = new HashSet<>();

    private long lastNumber;
    private int reportableLost;
    private boolean hadGap;
    private boolean hasFinding;

    SessionDocuments(Monitor monitor, String session) {
        this.monitor = monitor;
        this.session = session;
    }

    /** Takes a block's events. Its text is null if that is missing, and has zeros in its gaps if it is damaged. */
    void apply(List<Event> events, @Nullable ByteBuf text, boolean damaged) throws SieveException {
        growing.clear();
        for (Event event : events) {
            WatchedDocument document = find(event);
            ByteBuf part = text == null ? null : text.readSlice(event.bytes());
            if (document == null || event.kind() == Kind.BEGIN) continue;
            if (event.kind() != Kind.TEXT) {
                close(event.document(), event.kind() == Kind.END);
                continue;
            }
            if (part == null || damaged) document.onGap();
            if (part != null) document.add(part);
            growing.add(document);
            unsearched.add(document);
        }
    }

    private @Nullable WatchedDocument find(Event event) throws SieveException {
        long number = event.document();
        boolean begins = event.kind() == Kind.BEGIN;
        boolean expected = begins ? number == lastNumber + 1 : open.containsKey(number);
        if (!expected && !hadGap) throw Faults.violation("a document is out of order");
        if (number <= lastNumber) return open.get(number);
        for (; lastNumber + 1 < number && reportableLost > 0; reportableLost--) reportLost();
        // The end of the oldest may have been in a gap.
        if (open.size() == Protocol.MAX_OPEN_FILES) close(open.firstKey(), false);
        if (monitor.openDocuments.get() >= monitor.maxOpenDocuments)
            throw new SieveException(SieveException.Kind.OTHER, "the monitor has too many documents open");
        lastNumber = number;
        WatchedDocument document = new WatchedDocument(monitor, session, number, event.name());
        if (!begins) document.onGap();
        open.put(number, document);
        return document;
    }

    /** A block of which nothing is known may have held any part of any document. */
    void onLostBlock() {
        hadGap = true;
        reportableLost = MAX_REPORTED_LOST;
        open.values().forEach(WatchedDocument::onGap);
    }

    /** Reports that the next document has gone by unseen. */
    void reportLost() {
        monitor.listener.onDocument(new MonitorListener.Seen(session, ++lastNumber, "", null, 0, "", ""));
    }

    /**
     * Searches the text that waits for more, since it is about to be passed on. Says whether the last block ends inside a
     * document's text, and so should wait for the next; with {@code all}, it no longer can.
     */
    boolean searchAhead(boolean all) {
        if (all) growing.clear();
        for (WatchedDocument document : unsearched) document.searchAhead(!growing.contains(document));
        unsearched.retainAll(growing);
        return !unsearched.isEmpty();
    }

    boolean hasFinding() {
        return hasFinding || open.values().stream().anyMatch(WatchedDocument::hasFinding);
    }

    boolean anyOpen() {
        return !open.isEmpty();
    }

    void closeAll() {
        while (anyOpen()) close(open.firstKey(), false);
    }

    private void close(long number, boolean ended) {
        WatchedDocument document = open.remove(number);
        if (document == null) return;
        unsearched.remove(document);
        document.close(ended);
        hasFinding |= document.hasFinding();
    }
}
