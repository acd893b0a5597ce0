package dev.sieve.sim;

import java.util.function.LongSupplier;

/** The pattern in which requests arrive. Its mean rate is chosen for each run. */
public abstract sealed class Arrivals permits RandomArrivals, Trace {
    Arrivals() {}

    /** Independent requests, with exponential gaps. */
    public static Arrivals poisson() {
        return RandomArrivals.POISSON;
    }

    /** Poisson bursts of requests that come at once; their size is geometric, with a mean of 1 to 10,000. */
    public static Arrivals bursty(double meanBurst) {
        Numbers.requireWithin("mean burst size", meanBurst, 1, 10_000);
        return meanBurst == 1 ? poisson() : new RandomArrivals(meanBurst);
    }

    /** Returns the successive arrival times in nanoseconds; the same arguments give the same times. */
    abstract LongSupplier times(double rate, long seed);

    /** Returns the size of {@code count} successive files, taking {@code usual} for each that has no size. */
    abstract double megabytes(int first, int count, double usual);
}
