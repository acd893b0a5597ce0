package dev.sieve.client.watch;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Keeps months of running from flooding a log: a note is given once an hour, and only so many in a minute. */
final class NoteLimiter implements Consumer<String> {
    static final int MAX_A_MINUTE = 100;
    private static final int MAX_REMEMBERED = 1024;
    private static final long MINUTE_NANOS = TimeUnit.MINUTES.toNanos(1);
    private static final long HOUR_NANOS = TimeUnit.HOURS.toNanos(1);

    private final Consumer<String> out;
    private final LongSupplier clock;
    private final Map<String, Long> givenAt = new LinkedHashMap<>();
    private long minuteStart;
    private int given;
    private long leftOut;

    NoteLimiter(Consumer<String> out, LongSupplier clock) {
        this.out = out;
        this.clock = clock;
    }

    @Override
    public synchronized void accept(String note) {
        long now = clock.getAsLong();
        Long last = givenAt.get(note);
        if ((last != null && now - last < HOUR_NANOS) || !repeatable(note)) return;
        givenAt.remove(note);
        givenAt.put(note, now);
        if (givenAt.size() > MAX_REMEMBERED)
            givenAt.remove(givenAt.keySet().iterator().next());
    }

    /** Gives a note that is news each time, such as a change of state, and says whether there was room for it. */
    synchronized boolean repeatable(String note) {
        tick();
        if (given == MAX_A_MINUTE) {
            leftOut++;
            return false;
        }
        given++;
        out.accept(note);
        return true;
    }

    /** Owns up to what the last minute left out. */
    synchronized void tick() {
        long now = clock.getAsLong();
        if (now - minuteStart < MINUTE_NANOS) return;
        if (leftOut > 0) out.accept(leftOut + " more notes in that minute were left out");
        minuteStart = now;
        given = 0;
        leftOut = 0;
    }
}
