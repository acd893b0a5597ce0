package dev.sieve.internal.protocol;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * The credit that one end has given its peer. It follows the rate at which content is written out times the round trip,
 * so it fills a long link, and a slow disk keeps it small. The coordinator owns it, except for the round trip.
 */
final class ReceiveWindow {
    private static final int BASE_BYTES = 6 << 20;
    private static final int BYTES_PER_CHANNEL = 1 << 20;
    private static final int MAX_COUNTED_CHANNELS = 26;
    private static final int MAX_BYTES = 64 << 20;

    /** One round trip fills the link. The others cover a packet that is sent again, and let the rate grow. */
    private static final int ROUND_TRIPS = 3;

    /** Credit that waits to go back is missing from the link. */
    private static final int MAX_WITHHELD_BYTES = 2 << 20;

    private static final long MIN_SAMPLE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private final WindowBudget budget;
    private final LongSupplier clock;
    private volatile int sizeBytes;
    private volatile long roundTripNanos;
    private volatile long recentRoundTripNanos;
    private int withheldBytes;
    private long inFlightBytes;
    private long sampleBytes;
    private long sampleStartNanos;

    ReceiveWindow(WindowBudget budget, LongSupplier clock) {
        this.budget = budget;
        this.clock = clock;
    }

    int sizeBytes() {
        return sizeBytes;
    }

    /** Returns the shortest round trip so far, or 0 if none has been measured. Longer ones include waiting in queues. */
    long roundTripNanos() {
        return roundTripNanos;
    }

    long recentRoundTripNanos() {
        return recentRoundTripNanos;
    }

    synchronized void onRoundTrip(long nanos) {
        recentRoundTripNanos =
                recentRoundTripNanos == 0 ? nanos : recentRoundTripNanos + (nanos - recentRoundTripNanos) / 8;
        if (nanos > 0 && (roundTripNanos == 0 || nanos < roundTripNanos)) roundTripNanos = nanos;
    }

    /** Returns the first credit, or 0 if that has been given. */
    int open(int channels) {
        if (sizeBytes > 0) return 0;
        sampleStartNanos = clock.getAsLong();
        sizeBytes = budget.open(wantedBytes(channels));
        return sizeBytes;
    }

    /** Takes note of consumed bytes, and returns the credit to give now. */
    int consume(int bytes, int channels) {
        withheldBytes += bytes;
        sampleBytes += bytes;
        if (withheldBytes < Math.min(sizeBytes / 4, MAX_WITHHELD_BYTES)) return 0;
        long elapsed = clock.getAsLong() - sampleStartNanos;
        if (elapsed >= Math.max(MIN_SAMPLE_NANOS, 2 * roundTripNanos)) {
            // It shrinks slowly, because one pause says little about the link.
            inFlightBytes = Math.max(inFlightBytes * 7 / 8, (long) ((double) sampleBytes * roundTripNanos / elapsed));
            sampleBytes = 0;
            sampleStartNanos += elapsed;
        }
        int resized = budget.resize(sizeBytes, withheldBytes, wantedBytes(channels));
        int credit = withheldBytes + resized - sizeBytes;
        sizeBytes = resized;
        withheldBytes = 0;
        return credit;
    }

    void close() {
        if (sizeBytes > 0) budget.close(sizeBytes);
    }

    private int wantedBytes(int channels) {
        return (int) Math.min(
                MAX_BYTES,
                BASE_BYTES
                        + (long) Math.min(channels, MAX_COUNTED_CHANNELS) * BYTES_PER_CHANNEL
                        + ROUND_TRIPS * inFlightBytes);
    }
}
