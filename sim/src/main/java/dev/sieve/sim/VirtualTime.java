package dev.sieve.sim;

/**
 * Simulated time, in whole nanoseconds so that a timeout falls due exactly. As with {@link System#nanoTime}, the
 * clock may wrap and only differences count, so a run can last any time while no single span passes the limit.
 */
final class VirtualTime {
    static final double NANOS_PER_SECOND = 1e9;

    /** A century: the sum of two such spans still fits a long. */
    private static final long MAX_SPAN_NANOS = 100L * 365 * 86_400 * 1_000_000_000;

    private VirtualTime() {}

    static long nanos(double seconds) {
        return checked((long) (seconds * NANOS_PER_SECOND + 0.5));
    }

    static long checked(long spanNanos) {
        if (spanNanos <= MAX_SPAN_NANOS) return spanNanos;
        throw new IllegalArgumentException("a simulated wait or transfer lasts over 100 years;"
                + " simulate fewer requests, shorter transfers or a higher rate");
    }
}
