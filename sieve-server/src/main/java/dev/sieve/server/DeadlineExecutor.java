package dev.sieve.server;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * Interrupts tasks that run too long, and rejects those for which it has no thread. The JDK's HTTP server has only
 * process-wide timeouts, but an interrupt closes the connection on which a request is stuck.
 */
final class DeadlineExecutor implements Executor, AutoCloseable {
    private final ThreadPoolExecutor workers;
    private final ScheduledThreadPoolExecutor alarms;
    private final Duration limit;

    DeadlineExecutor(String threadName, int maxThreads, Duration limit) {
        ThreadFactory daemons = task -> {
            Thread thread = new Thread(task, threadName);
            thread.setDaemon(true);
            return thread;
        };
        this.workers = new ThreadPoolExecutor(0, maxThreads, 1, MINUTES, new SynchronousQueue<>(), daemons);
        this.alarms = new ScheduledThreadPoolExecutor(1, daemons);
        this.limit = limit;
        alarms.setRemoveOnCancelPolicy(true);
    }

    @Override
    public void execute(Runnable task) {
        workers.execute(() -> {
            FutureTask<Boolean> work = new FutureTask<>(task, true);
            Future<?> alarm = alarms.schedule(() -> work.cancel(true), limit.toNanos(), NANOSECONDS);
            work.run();
            alarm.cancel(false);
        });
    }

    @Override
    public void close() {
        workers.shutdownNow();
        alarms.shutdownNow();
    }
}
