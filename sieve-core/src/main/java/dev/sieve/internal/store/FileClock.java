package dev.sieve.internal.store;

import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.Instant;

/** The clock by which a file system stamps changes. Two writes within one of its ticks get the same time. */
public final class FileClock {
    /** Longer than the coarsest clock's tick. */
    private static final Duration MAX_WAIT = Duration.ofSeconds(3);

    private FileClock() {}

    public static Instant now() {
        return Instant.now();
    }

    /** Says whether a file's last change is dated too far ahead to wait for. */
    public static boolean isInFuture(FileInfo info) {
        return untilTick(info).compareTo(MAX_WAIT) > 0;
    }

    /** Returns when another write to the file would get a new time. */
    public static void awaitTick(FileInfo info) throws InterruptedIOException {
        try {
            Thread.sleep(Math.max(0, untilTick(info).toMillis() + 2));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("it was stopped");
        }
    }

    private static Duration untilTick(FileInfo info) {
        return Duration.between(now(), info.changed().plus(info.clockTick()));
    }
}
