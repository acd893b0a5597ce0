package dev.sieve.monitor.internal;

import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Puts the segments of one direction in order. Of bytes that come twice, it takes the first to reach their turn. */
final class TcpStream {
    /** What a segment that waits is taken to use beyond its bytes. */
    private static final int SEGMENT_COST_BYTES = 96;

    /** Takes the stream's bytes. */
    interface Reader {
        void feed(byte[] bytes, int from, int to) throws IOException;

        void skip(long bytes) throws IOException;
    }

    private final AtomicLong allWaitingBytes;

    /** By position, which is the sequence number without its wrapping round. */
    private final NavigableMap<Long, byte[]> waiting = new TreeMap<>();

    private @Nullable Reader reader;
    private long waitingBytes;
    private boolean seen;
    private boolean started;
    private int firstSequence;
    private long latest;
    private long next;
    private long end = Long.MIN_VALUE;

    TcpStream(AtomicLong allWaitingBytes) {
        this.allWaitingBytes = allWaitingBytes;
    }

    /** Says where the stream starts, unless that is known. */
    void startAt(int sequence) {
        if (started) return;
        started = true;
        firstSequence = sequence;
        next = positionOf(sequence);
    }

    boolean startsElsewhereThan(int sequence) {
        return started && firstSequence != sequence;
    }

    /** Says where its FIN is, so that a gap at the end shows. */
    void endAt(int sequence) {
        end = positionOf(sequence);
    }

    /** Hands on the bytes from now on, once it is known where the stream starts. */
    void readBy(Reader value) throws IOException {
        reader = value;
        drain();
    }

    void add(int sequence, byte[] bytes, int from, int to) throws IOException {
        long position = positionOf(sequence);
        if (started && position + (to - from) <= next) return;
        if (started && reader != null && position <= next) {
            hand(position, bytes, from, to);
        } else {
            byte[] known = waiting.get(position);
            if (known != null && known.length >= to - from) return;
            waiting.put(position, Arrays.copyOfRange(bytes, from, to));
            count(to - from + (known == null ? SEGMENT_COST_BYTES : -known.length));
        }
        drain();
    }

    long waitingBytes() {
        return waitingBytes;
    }

    /** Stops waiting for what is missing, and hands on all that has come. */
    void skipGaps() throws IOException {
        while (started && reader != null && !waiting.isEmpty()) {
            skipTo(waiting.firstKey());
            drain();
        }
        clear();
    }

    void finish() throws IOException {
        skipGaps();
        if (started) skipTo(end);
    }

    void clear() {
        waiting.clear();
        count(-waitingBytes);
    }

    private void skipTo(long position) throws IOException {
        if (reader == null || position <= next) return;
        long missing = position - next;
        next = position;
        reader.skip(missing);
    }

    private void drain() throws IOException {
        while (started && reader != null && !waiting.isEmpty() && waiting.firstKey() <= next) {
            Map.Entry<Long, byte[]> first = waiting.pollFirstEntry();
            count(-first.getValue().length - SEGMENT_COST_BYTES);
            hand(first.getKey(), first.getValue(), 0, first.getValue().length);
        }
    }

    private void hand(long position, byte[] bytes, int from, int to) throws IOException {
        long known = next - position;
        if (reader == null || known >= to - from) return;
        next = position + (to - from);
        reader.feed(bytes, from + (int) known, to);
    }

    private long positionOf(int sequence) {
        latest = seen ? latest + (sequence - (int) latest) : sequence;
        seen = true;
        return latest;
    }

    private void count(long bytes) {
        waitingBytes += bytes;
        allWaitingBytes.addAndGet(bytes);
    }
}
