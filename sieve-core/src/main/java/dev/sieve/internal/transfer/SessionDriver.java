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
import java.util.function.Consumer;

/** Steps a session's coordinators on the calling thread, with real workers and the real clock. */
public final class SessionDriver implements Scheduler {
    /** Each session has only a few tasks at a time. The pool has no limit, so one slow disk holds up no other session. */
    private static final Executor THREADS = Workers.unbounded("sieve-worker");

    private final Link link;
    private final Runnable listenerWait;
    private final Semaphore changes = new Semaphore(0);

    // Guarded by this.
    private final Set<Thread> working = new HashSet<>();

    private Consumer<String> onWaiting = reason -> {};
    private volatile long movedNanos = System.nanoTime();

    public SessionDriver(Link link) {
        this(link, () -> {});
    }

    /** Makes a driver whose {@link #awaitListener} runs {@code listenerWait}. */
    public SessionDriver(Link link, Runnable listenerWait) {
        this.link = link;
        this.listenerWait = listenerWait;
        link.onChange(() -> {
            if (changes.availablePermits() == 0) changes.release();
        });
    }

    /** Sets who hears, on the driving thread, why the peer keeps us waiting. */
    public void onWaiting(Consumer<String> listener) {
        onWaiting = listener;
    }

    /** Returns for how long nothing has moved. A busy worker counts as movement while the peer is there. For any thread. */
    public synchronized long stalledNanos() {
        return !working.isEmpty() && link.isAlive() ? 0 : System.nanoTime() - movedNanos;
    }

    /** Returns when the request is over. An interrupt stops it, and leaves its files resumable. */
    public void run(Coordinator coordinator) throws SieveException {
        boolean interrupted = false;
        while (!coordinator.isDone()) {
            if (!Thread.currentThread().isInterrupted() && coordinator.step()) movedNanos = System.nanoTime();
            else interrupted |= !await(coordinator.nanosUntilDue());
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
            String reason = link.takeWaitReason();
            if (reason != null) onWaiting.accept(reason);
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
        movedNanos = System.nanoTime();
        if (value) working.add(Thread.currentThread());
        else working.remove(Thread.currentThread());
    }

    @Override
    public void awaitListener() {
        listenerWait.run();
    }

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }
}
