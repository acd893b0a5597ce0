package dev.sieve.client;

import java.util.concurrent.TimeUnit;

/**
 * Decides how many channels a transfer should have. One TCP connection keeps only a few MiB in flight, and slows down
 * at each lost packet, so a long link needs several. It tries more for as long as that raises the rate.
 */
final class ChannelGrowth {
    static final int MAX_CHANNELS = 16;

    /** On a shorter link, one connection carries several Gbit/s. */
    private static final long LONG_LINK_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    /** A new connection takes about this many round trips to reach its rate. */
    private static final int WARM_UP_ROUND_TRIPS = 6;

    private static final int SAMPLE_ROUND_TRIPS = 4;
    private static final long MIN_SAMPLE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    /** Content moves in whole blocks, so a sample needs many of them, or else much time. */
    private static final long SAMPLE_BYTES = 12 << 20;

    private static final long LONG_SAMPLE_NANOS = TimeUnit.SECONDS.toNanos(2);

    /** More channels pay only if the transfer will still run when they have warmed up. */
    private static final int WORTHWHILE_ROUND_TRIPS = 15;

    private static final long MIN_WORTHWHILE_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final double GAIN = 1.15;

    private final long limitBytesPerSecond;
    private int channels = 1;
    private double rateBeforeGrowing;
    private boolean started;
    private boolean sampling;
    private long sinceNanos;
    private long sinceBytes;

    /** Takes the operator's limit on the rate, or 0. */
    ChannelGrowth(long limitBytesPerSecond) {
        this.limitBytesPerSecond = limitBytesPerSecond;
    }

    /** Starts to measure afresh, because a request has begun or channels have joined. */
    void restart() {
        started = false;
    }

    /**
     * Takes the progress of a request, and returns how many channels to have now, or 0 to change nothing.
     *
     * @param roundTripNanos 0 if it is not known
     */
    int onProgress(long nowNanos, long roundTripNanos, long carriedBytes, long remainingBytes) {
        if (roundTripNanos < LONG_LINK_NANOS || channels == MAX_CHANNELS) return 0;
        long nanos = nowNanos - sinceNanos;
        long bytes = carriedBytes - sinceBytes;
        boolean due = sampling
                ? nanos
                        >= Math.max(
                                SAMPLE_ROUND_TRIPS * roundTripNanos,
                                bytes >= SAMPLE_BYTES ? MIN_SAMPLE_NANOS : LONG_SAMPLE_NANOS)
                : nanos >= WARM_UP_ROUND_TRIPS * roundTripNanos;
        if (started && !due) return 0;
        boolean sampled = started && sampling;
        sampling = started;
        started = true;
        sinceNanos = nowNanos;
        sinceBytes = carriedBytes;
        if (!sampled) return 0;

        double bytesPerNano = (double) bytes / nanos;
        double rate = bytesPerNano * TimeUnit.SECONDS.toNanos(1);
        boolean limited = limitBytesPerSecond > 0 && rate * GAIN >= limitBytesPerSecond;
        boolean lasts =
                remainingBytes > bytesPerNano * Math.max(MIN_WORTHWHILE_NANOS, WORTHWHILE_ROUND_TRIPS * roundTripNanos);
        // The last step must have raised the rate. If it did not, sampling goes on, since the link may get better.
        if (limited || !lasts || rate <= rateBeforeGrowing * GAIN) return 0;
        rateBeforeGrowing = rate;
        channels = channels == 1 ? 4 : 2 * channels;
        return channels;
    }
}
