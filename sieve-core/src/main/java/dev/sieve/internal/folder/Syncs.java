package dev.sieve.internal.folder;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Waits for the disk on one request's behalf. Several waits at once share the file system's commits, which makes
 * small files many times faster; where a wait is shorter than a change of threads, as in memory, it is done at once.
 */
final class Syncs {
    /** Also the cap on the files that stay open for it. */
    private static final int AT_ONCE = 16;

    private static final long QUICK_NANOS = TimeUnit.MICROSECONDS.toNanos(150);

    /** Not bounded itself, so one client's slow disk holds up no other. */
    private static final ExecutorService THREADS =
            Executors.newCachedThreadPool(new DefaultThreadFactory("sieve-sync", true));

    interface Task {
        void run() throws IOException;
    }

    private final Semaphore slots = new Semaphore(AT_ONCE);
    private volatile boolean quick = true;

    Future<?> soon(Task task) {
        if (!quick) return inBackground(task);
        FutureTask<?> now = timed(task);
        now.run();
        return now;
    }

    Future<?> inBackground(Task task) {
        FutureTask<?> later = timed(task);
        slots.acquireUninterruptibly();
        THREADS.execute(() -> {
            later.run();
            slots.release();
        });
        return later;
    }

    private FutureTask<?> timed(Task task) {
        return new FutureTask<>(() -> {
            long start = System.nanoTime();
            task.run();
            quick = System.nanoTime() - start < QUICK_NANOS;
            return true;
        });
    }
}
