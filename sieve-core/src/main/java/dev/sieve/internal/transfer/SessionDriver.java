package dev.sieve.internal.transfer;

import dev.sieve.SieveException;
import dev.sieve.internal.os.Workers;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Message;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Steps a session's coordinators on the calling thread, with real workers and the real clock. */
public final class SessionDriver implements Scheduler {
    /** Each session has only a few tasks at a time. The pool has no limit, so one slow disk holds up no other session. */
    private static final Executor THREADS = Workers.unbounded("sieve-worker");

    private final Link link;
    private final Semaphore changes = new Semaphore(0);

    // Guarded by this.
    private final Set<Thread> working = new HashSet<>();

    public SessionDriver(Link link) {
        this.link = link;
        link.onChange(() -> {
            if (changes.availablePermits() == 0) changes.release();
        });
    }

    /** Returns when the request is over. An interrupt stops it, and leaves its files resumable. */
    public void run(Coordinator coordinator) throws SieveException {
        boolean interrupted = false;
        while (!coordinator.isDone()) {
            if (!Thread.currentThread().isInterrupted() && coordinator.step()) continue;
            interrupted |= !await(coordinator.nanosUntilDue());
        }
        if (interrupted) Thread.currentThread().interrupt();
        coordinator.checkSucceeded();
    }

    /** Waits for a message between requests. */
    public Message receive() throws SieveException {
        Message message;
        while ((message = link.poll()) == null) await(Coordinator.NEVER);
        return message;
    }

    /** Waits between requests until the link is woken, and throws if it has failed. */
    public void awaitChange() throws SieveException {
        link.checkAlive();
        if (!await(Coordinator.NEVER)) Thread.currentThread().interrupt();
    }

    /** Returns false if this thread was interrupted, after passing that on to the link and the workers. */
    private boolean await(long nanos) {
        try {
            if (changes.tryAcquire(nanos, TimeUnit.NANOSECONDS)) changes.drainPermits();
            return true;
        } catch (InterruptedException e) {
            link.cancel(new SieveException(SieveException.Kind.OTHER, "interrupted", "run it again to resume", e));
            synchronized (this) {
                working.forEach(Thread::interrupt);
            }
            return false;
        }
    }

    @Override
    public void execute(Runnable task) {
        THREADS.execute(() -> {
            setWorking(true);
            try {
                task.run();
            } finally {
                setWorking(false);
            }
        });
    }

    private synchronized void setWorking(boolean value) {
        if (value) working.add(Thread.currentThread());
        else working.remove(Thread.currentThread());
    }

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }
}
