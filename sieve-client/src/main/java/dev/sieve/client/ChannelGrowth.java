package dev.sieve.client;

import java.util.concurrent.TimeUnit;

/**
 * Decides how many channels a transfer should have. One TCP connection keeps only a few MiB in flight, and slows down
 * at each lost packet, so a long link needs several. It tries more for as long as that raises the rate.
 */
final class ChannelGrowth {
    static final int MAX_CHANNELS = 16;

    /** On a shorter link, one connection carries several Gbit/s. */
    static final long LONG_LINK_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    private static final int CHANNELS_PER_STEP = 5;

    /** The most that one connection sends in a round trip, with Linux's usual buffers. */
    private static final double BYTES_PER_CONNECTION = 4 << 20;

    /** A new connection takes about this many round trips to reach its rate. */
    private static final int WARM_UP_ROUND_TRIPS = 8;

    private static final int SAMPLE_ROUND_TRIPS = 6;
    private static final long MIN_SAMPLE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    /** Content moves in whole blocks, so a sample needs many of them, or else much time. */
    private static final long SAMPLE_BYTES = 12 << 20;

    private static final long LONG_SAMPLE_NANOS = TimeUnit.SECONDS.toNanos(2);

    /** More channels pay only if the transfer will still run when they have warmed up. */
    private static final int WORTHWHILE_ROUND_TRIPS = 15;

    private static final long MIN_WORTHWHILE_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final double GAIN = 1.15;

    /** Round trips that are this much longer than the shortest show a queue, which forms only on a full link. */
    private static final double QUEUEING = 1.15;

    private final double limitBytesPerNano;
    private int channels = 1;
    private double rateBeforeGrowing;
    private boolean started;
    private boolean sampling;
    private long sinceNanos;
    private long sinceBytes;

    /** Takes the operator's limit on the rate, or 0. */
    ChannelGrowth(long limitBytesPerSecond) {
        limitBytesPerNano = limitBytesPerSecond == 0 ? Double.MAX_VALUE : limitBytesPerSecond / 1e9;
    }

    /** Starts to measure afresh, because a request has begun or channels have joined. */
    void restart() {
        started = false;
    }

    /**
     * Takes the progress of a request, and returns how many channels to have now, or 0 to change nothing.
     *
     * @param roundTripNanos the shortest so far, or 0 if none is known
     * @param recentNanos the average of the latest round trips, or 0 if content delays them and so they say nothing
     */
    int onProgress(long nowNanos, long roundTripNanos, long recentNanos, long carriedBytes, long remainingBytes) {
        if (roundTripNanos < LONG_LINK_NANOS || channels == MAX_CHANNELS) return 0;
        // What is long even at one connection's best rate need not wait for a sample.
        double best = BYTES_PER_CONNECTION / roundTripNanos;
        if (channels == 1 && isWorthwhile(best, roundTripNanos, remainingBytes)) return grow(0);

        long nanos = nowNanos - sinceNanos;
        long bytes = carriedBytes - sinceBytes;
        long sampleNanos = Math.max(
                SAMPLE_ROUND_TRIPS * roundTripNanos, bytes >= SAMPLE_BYTES ? MIN_SAMPLE_NANOS : LONG_SAMPLE_NANOS);
        if (started && nanos < (sampling ? sampleNanos : WARM_UP_ROUND_TRIPS * roundTripNanos)) return 0;
        boolean sampled = started && sampling;
        sampling = started;
        started = true;
        sinceNanos = nowNanos;
        sinceBytes = carriedBytes;
        if (!sampled) return 0;

        double rate = (double) bytes / nanos;
        // Jitter can pass for a queue, so that never holds back the first step, which gains the most.
        if (channels > 1 && recentNanos > roundTripNanos * QUEUEING) return 0;
        // If the last step did not raise the rate, sampling goes on all the same, since the link may get better.
        return rate > rateBeforeGrowing * GAIN && isWorthwhile(rate, roundTripNanos, remainingBytes) ? grow(rate) : 0;
    }

    private boolean isWorthwhile(double bytesPerNano, long roundTripNanos, long remainingBytes) {
        long nanos = Math.max(MIN_WORTHWHILE_NANOS, WORTHWHILE_ROUND_TRIPS * roundTripNanos);
        return bytesPerNano * GAIN < limitBytesPerNano && remainingBytes > bytesPerNano * nanos;
    }

    private int grow(double rate) {
        rateBeforeGrowing = rate;
        channels += CHANNELS_PER_STEP;
        return channels;
    }
}
