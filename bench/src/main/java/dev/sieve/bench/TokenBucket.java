package dev.sieve.bench;

/** Paces all who share it to one rate. */
public final class TokenBucket {
    /** A thread wakes late, and may make up for this much of that. */
    static final long BURST_NANOS = 1_000_000;

    private final double nanosPerByte;
    private long freeAt;

    public TokenBucket(int megabitsPerSecond, long nowNanos) {
        nanosPerByte = Byte.SIZE * 1000.0 / megabitsPerSecond;
        freeAt = nowNanos;
    }

    /** Returns when these bytes will have crossed the link, behind all that were reserved before them. */
    public synchronized long reserve(int bytes, long nowNanos) {
        freeAt = Math.max(freeAt, nowNanos - BURST_NANOS) + Math.round(bytes * nanosPerByte);
        return freeAt;
    }
}
