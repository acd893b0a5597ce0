package dev.sieve.internal.os;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Threads for work that blocks. They are daemons, start when needed and end when idle. */
public final class Workers {
    private static final int IDLE_SECONDS = 10;

    public static final int CPU_THREADS = Math.min(8, Runtime.getRuntime().availableProcessors());

    private static final Executor CPU = pool("sieve-cpu", CPU_THREADS);

    private Workers() {}

    /** Returns the pool that all computing shares. Its tasks must never wait for each other, or it could deadlock. */
    public static Executor cpu() {
        return CPU;
    }

    public static ExecutorService pool(String name, int threads) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                threads,
                threads,
                IDLE_SECONDS,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                new DefaultThreadFactory(name, true));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    /** Returns a pool that gives each task a thread at once. Its users bound how many tasks they have. */
    public static ExecutorService unbounded(String name) {
        return Executors.newCachedThreadPool(new DefaultThreadFactory(name, true));
    }

    /** Starts a task on a thread of its own. */
    public static Thread once(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    /** Waits for a task, and throws what it threw. */
    public static <T> T await(Future<T> task) throws IOException {
        try {
            return task.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        } catch (ExecutionException e) {
            if (e.getCause() instanceof IOException failure) throw failure;
            if (e.getCause() instanceof RuntimeException bug) throw bug;
            throw new IOException(e.getCause());
        }
    }
}
