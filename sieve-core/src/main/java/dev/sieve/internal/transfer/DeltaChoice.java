package dev.sieve.internal.transfer;

import dev.sieve.Delta;
import dev.sieve.internal.protocol.Feature;
import dev.sieve.internal.protocol.Link;
import java.util.concurrent.TimeUnit;

/** Decides whether changes are quicker to send than whole files. The coordinator tells it of the link, and the reader asks. */
final class DeltaChoice {
    /** Links between sites take longer than this, and a round trip inside one site does not. */
    private static final long LONG_TRIP_NANOS = TimeUnit.MILLISECONDS.toNanos(8);

    /** Below this rate, the link is slower than hashing at both ends. */
    private static final double SLOW_BYTES_PER_NANO = 0.15;

    /** A single pause of the receiver says nothing of the link. */
    private static final int WAITS_TO_JUDGE = 4;

    private static final long WAIT_NANOS_TO_JUDGE = TimeUnit.MILLISECONDS.toNanos(500);

    /** A delta takes two round trips, and only so many files are open at once. A smaller file is quicker whole. */
    private static final long MIN_BYTES = 64 * 1024;

    private static final long MIN_BYTES_PER_MILLISECOND = 2 * 1024;

    private final Link link;
    private final Delta wish;
    private volatile boolean slow;

    private boolean waiting;
    private long lastNanos;
    private int waits;
    private long waitedNanos;
    private long sentBytes;

    DeltaChoice(Link link, SendOptions options) {
        this.link = link;
        Delta given = options.rules().delta();
        // A delta reads the file out of order, and which parts have changed must not show on a plain channel.
        boolean possible = link.has(Feature.DELTA) && !options.marker().rewrites() && !options.hasView();
        wish = !possible || (given == Delta.AUTO && options.marker().allowsClear()) ? Delta.NEVER : given;
        slow = options.bytesPerSecond() > 0 && options.bytesPerSecond() < SLOW_BYTES_PER_NANO * 1e9;
    }

    void onBlockSent(int bytes, long nowNanos) {
        if (waiting) {
            waits++;
            waitedNanos += nowNanos - lastNanos;
        }
        waiting = link.isBackedUp();
        lastNanos = nowNanos;
        sentBytes += bytes;
        if (waits < WAITS_TO_JUDGE || waitedNanos < WAIT_NANOS_TO_JUDGE) return;
        if (sentBytes < SLOW_BYTES_PER_NANO * waitedNanos) slow = true;
        waits = 0;
        waitedNanos = 0;
        sentBytes = 0;
    }

    /** Says whether the rest of a file, from an offset on, should go as changes. */
    boolean suits(OutgoingEntry file, long offset) {
        if (wish == Delta.NEVER || !file.wanted.hasOldCopy()) return false;
        if (wish == Delta.ALWAYS) return true;
        long trip = link.roundTripNanos();
        long least = Math.max(MIN_BYTES, MIN_BYTES_PER_MILLISECOND * TimeUnit.NANOSECONDS.toMillis(trip));
        return file.entry.size() - offset >= least && (slow || trip >= LONG_TRIP_NANOS);
    }
}
