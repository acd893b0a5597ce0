package dev.sieve.monitor.internal;

import dev.sieve.internal.protocol.Protocol;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/** Shows a monitor the plain channels in a capture, on whatever ports they are. */
public final class Capture {
    private static final int MAX_CONNECTIONS =
            (int) Math.min(65_536, Runtime.getRuntime().maxMemory() / (8 * 1024));

    /** Comparable, so that addresses which were chosen to collide do not slow the table down. */
    private record Ends(Segment.Endpoint lower, Segment.Endpoint higher) implements Comparable<Ends> {
        @Override
        public int compareTo(Ends other) {
            return lower.equals(other.lower) ? higher.compareTo(other.higher) : lower.compareTo(other.lower);
        }
    }

    private final Monitor monitor;

    /** The connection that has been quiet for longest comes first. */
    private final Map<Ends, CapturedConnection> connections = new LinkedHashMap<>(16, 0.75f, true);

    private boolean anyPlain;
    private boolean warnedOfLink;

    private Capture(Monitor monitor) {
        this.monitor = monitor;
    }

    /** Reads a capture in pcap or pcapng format to its end, or as far as it is sound. */
    public static void read(InputStream in, Monitor monitor) throws IOException {
        Capture capture = new Capture(monitor);
        Packets packets = new Packets(in);
        try {
            for (ByteBuffer packet = packets.next(); packet != null; packet = packets.next())
                capture.add(packets.linkType, packet);
        } catch (Packets.DamagedException e) {
            monitor.listener.onNote("the capture is read only in part, because " + e.getMessage());
        } finally {
            capture.finish();
        }
    }

    private void add(int linkType, ByteBuffer packet) throws IOException {
        if (Segment.linkHeaderBytes(linkType) < 0 && !warnedOfLink) {
            warnedOfLink = true;
            monitor.listener.onNote(
                    "packets of link type " + linkType + " are passed over; capture with tcpdump -i any");
        }
        Segment segment = Segment.of(linkType, packet);
        if (segment == null) return;
        int side = segment.source().compareTo(segment.target()) <= 0 ? 0 : 1;
        Ends ends =
                side == 0 ? new Ends(segment.source(), segment.target()) : new Ends(segment.target(), segment.source());
        CapturedConnection connection = connections.get(ends);
        if (connection == null || connection.isReplacedBy(segment, side)) {
            if (connection != null) connection.finish();
            connection = new CapturedConnection(monitor);
            connections.put(ends, connection);
        }
        connection.add(segment, side);
        anyPlain |= connection.isPlain();
        keepWithinLimits();
    }

    /** What has been quiet for longest gives way first. */
    private void keepWithinLimits() throws IOException {
        if (connections.size() > MAX_CONNECTIONS) {
            Iterator<CapturedConnection> oldest = connections.values().iterator();
            oldest.next().finish();
            oldest.remove();
        }
        if (monitor.waitingBytes.get() > Monitor.MAX_WAITING_BYTES) freeMemory();
        if (monitor.sessionCount() <= Monitor.MAX_SESSIONS && !hasManyDocuments()) return;
        for (WatchedSession session : monitor.quietestFirst()) {
            if (monitor.sessionCount() > Monitor.MAX_SESSIONS || (hasManyDocuments() && session.hasOpenDocuments()))
                monitor.end(session);
        }
    }

    private boolean hasManyDocuments() {
        return monitor.openDocuments.get() > monitor.maxOpenDocuments - Protocol.MAX_OPEN_FILES;
    }

    /** Frees a quarter at a time, since looking for it is slow. */
    private void freeMemory() throws IOException {
        for (CapturedConnection connection : connections.values()) {
            if (isTight() && connection.waitingBytes() > 0) connection.skipGaps();
        }
        for (WatchedSession session : monitor.quietestFirst()) {
            while (isTight() && session.skipGap()) {
                // Each round takes one gap.
            }
        }
        for (CapturedConnection connection : connections.values()) {
            if (isTight() && connection.holdsMemory()) connection.finish();
        }
    }

    private boolean isTight() {
        return monitor.waitingBytes.get() > Monitor.MAX_WAITING_BYTES / 4 * 3;
    }

    private void finish() throws IOException {
        for (CapturedConnection connection : connections.values()) connection.finish();
        for (WatchedSession session : monitor.quietestFirst()) monitor.end(session);
        if (!anyPlain)
            monitor.listener.onNote(
                    "the capture holds no start of a plain channel; start it before the transfer, and send with --inspectable");
    }
}
