package dev.sieve.internal.store;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Waits for the disk on one request's behalf. Several waits at once share the file system's commits, which makes small
 * files many times faster. Where a wait is shorter than a change of threads, as in memory, it is done at once.
 */
final class Syncs {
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
