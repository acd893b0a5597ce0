package dev.sieve.internal.store;

import java.io.IOException;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Makes many changes to one file system durable with one call, for one request. Any thread may use it. */
final class Volume implements AutoCloseable {
    /** A sync also waits for other programs' data. If that takes longer than this, separate syncs would be quicker. */
    private static final long SLOW_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final long SLOW_NANOS_PER_CHANGE = TimeUnit.MILLISECONDS.toNanos(2);

    /** The first slow sync may only have cleared a backlog. */
    private static final int MAX_SLOW_IN_A_ROW = 2;

    private final Directory.FileSystemHandle handle;
    private final AtomicLong changes = new AtomicLong();
    private volatile Instant syncedAt = Instant.MIN;
    private volatile int slowInARow;
    private volatile @Nullable IOException failure;
    private long syncedChanges;

    Volume(Directory.FileSystemHandle handle) {
        this.handle = handle;
    }

    /** Says whether further changes should be left to this volume, rather than synced one by one. */
    boolean isWorthwhile() {
        return failure == null && slowInARow < MAX_SLOW_IN_A_ROW;
    }

    /** Notes a change that has been made, and returns its number. */
    long noteChange() {
        return changes.incrementAndGet();
    }

    /** Says whether a file was last changed before a sync that has succeeded. */
    boolean hasSynced(FileInfo file) {
        return file.changed().plus(file.clockTick()).isBefore(syncedAt);
    }

    /** Returns once a change is durable. A failure sticks, since the system reports it once and names no file. */
    synchronized void sync(long change) throws IOException {
        if (change <= syncedChanges) return;
        if (failure != null) throw failure;
        long covered = changes.get();
        Instant start = Instant.now();
        long startNanos = System.nanoTime();
        try {
            handle.sync();
        } catch (IOException e) {
            failure = e;
            throw e;
        }
        boolean slow = System.nanoTime() - startNanos > SLOW_NANOS + SLOW_NANOS_PER_CHANGE * (covered - syncedChanges);
        int before = slowInARow;
        slowInARow = slow ? before + 1 : 0;
        syncedChanges = covered;
        syncedAt = start;
    }

    @Override
    public void close() {
        handle.close();
    }
}
