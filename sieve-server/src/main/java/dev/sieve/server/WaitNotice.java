package dev.sieve.server;

import dev.sieve.internal.protocol.Link;
import java.util.concurrent.TimeUnit;

/** Tells a client why it waits, once that has lasted, and again every minute. */
final class WaitNotice {
    /** How often a session that waits looks whether its client is still there. */
    static final long LOOK_MILLIS = 200;

    private static final long FIRST_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final long AGAIN_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final Link link;
    private final String reason;
    private long dueNanos = System.nanoTime() + FIRST_NANOS;

    WaitNotice(Link link, String reason) {
        this.link = link;
        this.reason = reason;
    }

    /** Says whether it was due. */
    boolean sendIfDue() {
        if (System.nanoTime() - dueNanos < 0) return false;
        dueNanos = System.nanoTime() + AGAIN_NANOS;
        link.sayWaiting(reason);
        return true;
    }
}
