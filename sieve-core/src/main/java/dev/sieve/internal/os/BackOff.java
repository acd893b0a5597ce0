package dev.sieve.internal.os;

import java.time.Duration;
import java.util.random.RandomGenerator;

/** Waits that double up to a limit. */
public record BackOff(Duration first, Duration longest) {
    private static final int MAX_DOUBLINGS = 20;

    /** Returns the wait after this many failures in a row, counted from 1. */
    public long nanosAfter(int failures) {
        return Math.min(longest.toNanos(), first.toNanos() << Math.min(failures - 1, MAX_DOUBLINGS));
    }

    /** Returns up to a quarter less, so that clients that lost one server do not all return in the same instant. */
    public long nanosAfter(int failures, RandomGenerator random) {
        return nanosAfter(failures) - random.nextLong(nanosAfter(failures) / 4);
    }
}
