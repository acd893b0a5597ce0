package dev.sieve.internal.os;

import java.time.Instant;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The clock, chance and threads of the machine, for the code below a coordinator. A simulation gives its own thread
 * another host, so that a seed decides all of them.
 */
public class Host {
    private static final Host REAL = new Host();
    private static final ThreadLocal<@Nullable Host> OF_THREAD = new ThreadLocal<>();

    protected Host() {}

    public static Host current() {
        Host host = OF_THREAD.get();
        return host == null ? REAL : host;
    }

    /** Makes this the host of the calling thread while a task runs. */
    protected final void runHere(Runnable task) {
        OF_THREAD.set(this);
        try {
            task.run();
        } finally {
            OF_THREAD.remove();
        }
    }

    public Instant now() {
        return Instant.now();
    }

    public long nanoTime() {
        return System.nanoTime();
    }

    public void sleep(long millis) throws InterruptedException {
        Thread.sleep(millis);
    }

    /** Waits on a monitor that the caller holds. */
    public void timedWait(Object monitor, long nanos) throws InterruptedException {
        TimeUnit.NANOSECONDS.timedWait(monitor, nanos);
    }

    /** Returns chance for names and pauses. It must never be used for a key or a nonce. */
    public RandomGenerator random() {
        return ThreadLocalRandom.current();
    }

    /** Returns where to run a task that is meant for a pool, and that the caller may wait for. */
    public Executor threads(Executor pool) {
        return pool;
    }

    public long processId() {
        return ProcessHandle.current().pid();
    }

    public boolean isRunning(long processId) {
        return ProcessHandle.of(processId).isPresent();
    }
}
