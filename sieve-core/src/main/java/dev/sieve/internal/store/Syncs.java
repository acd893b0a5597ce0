package dev.sieve.internal.store;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Waits for the disk on one request's behalf. Several waits at once share the file system's commits, which makes small
 * files many times faster. Where a wait is shorter than a change of threads, as in memory, it is done at once.
 */
final class Syncs implements AutoCloseable {
    /** Up to this many changes are synced one by one, since a volume's sync also waits for other programs' data. */
    static final int FEW = 32;

    /** Each takes a descriptor. */
    private static final int MAX_VOLUMES = 4;

    /** This also limits the files that stay open for a sync. */
    private static final int AT_ONCE = 16;

    private static final long QUICK_NANOS = TimeUnit.MICROSECONDS.toNanos(150);

    /** The pool itself is not bounded, so that one client's slow disk holds up no other. */
    private static final ExecutorService THREADS =
            Executors.newCachedThreadPool(new DefaultThreadFactory("sieve-sync", true));

    interface Task {
        void run() throws IOException;
    }

    private final Semaphore slots = new Semaphore(AT_ONCE);
    private volatile boolean quick = true;

    /** The files that are finished and wait for their commit. */
    private final AtomicInteger waiting = new AtomicInteger();

    /** By device. The value is null for a file system that cannot be synced as a whole. Guarded by this. */
    private final Map<Long, @Nullable Volume> volumes = new HashMap<>();

    private boolean opensVolumes;

    Syncs(boolean opensVolumes) {
        this.opensVolumes = opensVolumes;
    }

    /** Returns a folder's volume, or null. Ask before writing, or the volume may miss a failure to write. */
    @Nullable
    Volume volumeOf(Directory folder) throws IOException {
        long device = folder.device();
        synchronized (this) {
            if (opensVolumes && volumes.size() < MAX_VOLUMES && !volumes.containsKey(device)) {
                Directory.FileSystemHandle handle = folder.openFileSystem();
                volumes.put(device, handle == null ? null : new Volume(handle));
            }
            return volumes.get(device);
        }
    }

    /** Counts a file that waits for its commit, and says whether more than a few do. */
    boolean fileFinished() {
        return waiting.incrementAndGet() > FEW;
    }

    void fileEnded() {
        waiting.decrementAndGet();
    }

    @Override
    public synchronized void close() {
        opensVolumes = false;
        for (Volume volume : volumes.values()) {
            if (volume != null) volume.close();
        }
        volumes.clear();
    }

    static Future<?> inBackground(Task task) {
        return THREADS.submit(() -> {
            task.run();
            return true;
        });
    }

    Future<?> soon(Task task) {
        slots.acquireUninterruptibly();
        FutureTask<?> timed = new FutureTask<>(() -> {
            long start = System.nanoTime();
            try {
                task.run();
            } finally {
                slots.release();
            }
            quick = System.nanoTime() - start < QUICK_NANOS;
            return true;
        });
        if (quick) timed.run();
        else THREADS.execute(timed);
        return timed;
    }
}
