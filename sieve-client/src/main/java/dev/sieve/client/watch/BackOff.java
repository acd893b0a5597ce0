package dev.sieve.client.watch;

import java.time.Duration;

/** Waits that double up to a limit. */
record BackOff(Duration first, Duration longest) {
    private static final int MAX_DOUBLINGS = 20;

    /** Returns the wait after this many failures in a row, counted from 1. */
    long nanosAfter(int failures) {
        return Math.min(longest.toNanos(), first.toNanos() << Math.min(failures - 1, MAX_DOUBLINGS));
    }
}
