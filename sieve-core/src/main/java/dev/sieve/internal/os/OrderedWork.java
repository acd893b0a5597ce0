package dev.sieve.internal.os;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks in parallel, and hands on their results in the order in which the tasks were submitted.
 *
 * <p>A task may have a second step, which runs only after those of all earlier tasks and never beside one. It suits
 * work that must be in order, such as writing. No thread waits for its turn: whichever worker finds the next second
 * step ready runs it. After a failure or {@link #close}, the steps that have not started are dropped.
 *
 * <p>One thread, the owner, submits tasks and takes results. Results are never null.
 */
public final class OrderedWork<R> implements AutoCloseable {
    public interface Task<T> {
        T run() throws IOException;
    }

    /** The step of a task that runs in order. It takes over its input, even if it throws. */
    public interface Step<T, R> {
        R run(T input) throws IOException;
    }

    private final Executor executor;
    private final int capacity;
    private final Runnable onResult;
    private final Consumer<? super R> discard;

    // Guarded by this.
    private final Deque<Job<?>> jobs = new ArrayDeque<>();
    private final Deque<Job<?>> awaitingTurn = new ArrayDeque<>();
    private int unfinished;
    private boolean turnTaken;
    private boolean failed;
    private boolean closed;

    /** For an owner that waits in {@link #take}, and for results that need no releasing. */
    public OrderedWork(Executor executor, int capacity) {
        this(executor, capacity, () -> {}, result -> {});
    }

    /**
     * Makes an empty queue.
     *
     * @param capacity how many tasks may have been submitted and not taken
     * @param onResult runs on a worker when a task has ended, to wake an owner that polls
     * @param discard releases a result that will never be taken
     */
    public OrderedWork(Executor executor, int capacity, Runnable onResult, Consumer<? super R> discard) {
        this.executor = executor;
        this.capacity = capacity;
        this.onResult = onResult;
        this.discard = discard;
    }

    /** Submits a task that runs wholly in parallel. {@code dropped} runs in its place if it is dropped. */
    public void submit(Task<R> task, Runnable dropped) {
        submit(task, dropped, result -> result, discard);
    }

    /** Submits a task that runs after all earlier ones have ended. */
    public void submitInOrder(Task<R> task) {
        submit(() -> task, () -> {}, Task::run, unused -> {});
    }

    /**
     * Submits a task of two steps.
     *
     * @param firstDropped runs in place of the first step, to release what that would have taken over
     * @param secondDropped runs in place of the second step
     */
    public <T> void submit(Task<T> first, Runnable firstDropped, Step<T, R> second, Consumer<? super T> secondDropped) {
        Job<T> job = new Job<>(first, firstDropped, second, secondDropped);
        synchronized (this) {
            if (closed || isFull()) throw new IllegalStateException("there is no room for a task");
            jobs.add(job);
            awaitingTurn.add(job);
            unfinished++;
        }
        try {
            executor.execute(job);
        } catch (RuntimeException | Error noThread) {
            job.failure = noThread;
            job.run();
        }
    }

    public synchronized boolean isFull() {
        return jobs.size() == capacity;
    }

    /** Says whether every result has been taken. */
    public synchronized boolean isEmpty() {
        return jobs.isEmpty();
    }

    /** Says whether no task is running or still to run, so that what the tasks use may be closed. */
    public synchronized boolean isIdle() {
        return unfinished == 0;
    }

    /** Returns the oldest result if it is ready, or throws what its task threw. A failure is thrown again each time. */
    public synchronized @Nullable R poll() throws IOException {
        Job<?> oldest = jobs.peek();
        if (oldest == null || !oldest.done) return null;
        if (oldest.failure instanceof IOException failure) throw failure;
        if (oldest.failure instanceof RuntimeException bug) throw bug;
        if (oldest.failure instanceof Error error) throw error;
        return jobs.remove().result;
    }

    /** Waits for the oldest result, of which there must be one. */
    public synchronized R take() throws IOException {
        try {
            while (!jobs.element().done) wait();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        }
        return requireNonNull(poll());
    }

    /** Discards all results, now or as they come. It does not wait for the steps that are running. */
    @Override
    public synchronized void close() {
        closed = true;
        for (Job<?> job = jobs.poll(); job != null; job = jobs.poll()) {
            if (job.result != null) discard.accept(job.result);
        }
    }

    private synchronized boolean isStopped() {
        return failed || closed;
    }

    /** Returns the job whose second step this worker is to run now. A worker that gets null has no turn. */
    private synchronized @Nullable Job<?> nextTurn(boolean hasTurn) {
        if (turnTaken && !hasTurn) return null;
        turnTaken = !awaitingTurn.isEmpty() && awaitingTurn.element().firstDone;
        return turnTaken ? awaitingTurn.remove() : null;
    }

    private final class Job<T> implements Runnable {
        private final Task<T> first;
        private final Runnable firstDropped;
        private final Step<T, R> second;
        private final Consumer<? super T> secondDropped;
        private @Nullable T input;
        private @Nullable R result;
        private @Nullable Throwable failure;
        private volatile boolean firstDone;
        private boolean done;

        Job(Task<T> first, Runnable firstDropped, Step<T, R> second, Consumer<? super T> secondDropped) {
            this.first = first;
            this.firstDropped = firstDropped;
            this.second = second;
            this.secondDropped = secondDropped;
        }

        @Override
        public void run() {
            try {
                if (failure != null || isStopped()) firstDropped.run();
                else input = first.run();
            } catch (IOException | RuntimeException | Error e) {
                failure = e;
            }
            firstDone = true;
            for (Job<?> next = nextTurn(false); next != null; next = nextTurn(true)) next.runSecond();
        }

        private void runSecond() {
            R value = null;
            try {
                if (input != null && isStopped()) secondDropped.accept(input);
                else if (input != null) value = second.run(input);
            } catch (IOException | RuntimeException | Error e) {
                failure = e;
            }
            input = null;
            synchronized (OrderedWork.this) {
                if (closed && value != null) discard.accept(value);
                else result = value;
                failed |= failure != null;
                done = true;
                unfinished--;
                OrderedWork.this.notifyAll();
            }
            onResult.run();
        }
    }
}
