package dev.sieve.internal.transfer;

import java.util.concurrent.Executor;

/** A coordinator's only way to other threads and to the time. A simulation can supply its own. */
interface Scheduler extends Executor {
    /** Has a worker run a task, which may block. */
    @Override
    void execute(Runnable task);

    /** Returns the time as {@link System#nanoTime} does. */
    long nanoTime();

    /** Waits for a listener that hears of files on another thread. The peer must not hear of them first. */
    default void awaitListener() {}
}
