package dev.sieve.client.watch;

import dev.sieve.internal.store.Names;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Decides which folder is walked next. The empty name stands for the whole tree. For one thread. */
final class Rescans {
    static final int MAX_WANTED = 1024;
    private static final long GAP_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(5);

    /** So that rescanning a huge tree takes a tenth of the time at most. */
    private static final int REST_PER_WORK = 9;

    private final long intervalNanos;
    private final LongSupplier clock;
    private final Set<String> wanted = new LinkedHashSet<>(List.of(""));
    private long lastEndNanos;
    private long restNanos;

    Rescans(long intervalNanos, LongSupplier clock) {
        this.intervalNanos = intervalNanos;
        this.clock = clock;
    }

    void want(String folder) {
        for (String above = folder; !wanted.contains(above); above = Names.parent(above)) {
            if (!above.isEmpty()) continue;
            boolean all = folder.isEmpty() || wanted.size() == MAX_WANTED;
            if (all) wanted.clear();
            wanted.add(all ? "" : folder);
            return;
        }
    }

    /** Returns the folder to walk now, if any. With {@code gaps} in the events, whole scans come sooner. */
    @Nullable
    String next(boolean gaps) {
        if (nanosUntilWhole(gaps) == 0) want("");
        if (wanted.isEmpty()) return null;
        String folder = wanted.iterator().next();
        wanted.remove(folder);
        return folder;
    }

    long nanosUntilDue(boolean gaps) {
        return wanted.isEmpty() ? nanosUntilWhole(gaps) : 0;
    }

    void wholeScanEnded(long workNanos) {
        lastEndNanos = clock.getAsLong();
        restNanos = REST_PER_WORK * workNanos;
    }

    private long nanosUntilWhole(boolean gaps) {
        long interval = gaps ? Math.min(intervalNanos, GAP_INTERVAL_NANOS) : intervalNanos;
        return Math.max(0, Math.max(interval, restNanos) - (clock.getAsLong() - lastEndNanos));
    }
}
