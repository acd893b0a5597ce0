package dev.sieve.server;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.internal.os.Workers;
import dev.sieve.internal.text.Printable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a program for each regular file that the server stores. Its only argument is the file's absolute path; {@code
 * SIEVE_NAME}, {@code SIEVE_CLIENT} and {@code SIEVE_BYTES} (the file's size) are in its environment.
 *
 * <p>Four run at once, for at most ten minutes each. When 256 files are waiting, sessions wait too. The queue is in
 * memory: {@link #close} names what it had to leave, and a crash loses it.
 */
public final class ReceiveHook implements ServerListener, AutoCloseable {
    record Limits(int running, int waiting, Duration eachRun, Duration closing) {}

    private record Job(Client client, String name, Path file, Map<String, String> variables) {}

    private static final Limits LIMITS = new Limits(4, 256, Duration.ofMinutes(10), Duration.ofSeconds(30));
    private static final Duration KILL_GRACE = Duration.ofSeconds(2);

    private final HookProgram program;
    private final Consumer<String> warnings;
    private final Limits limits;
    private final List<ServerListener> reported = new CopyOnWriteArrayList<>();
    private final List<Thread> workers = new ArrayList<>();

    // Guarded by this.
    private final Queue<Job> waiting = new ArrayDeque<>();
    private boolean closed;

    private ReceiveHook(HookProgram program, Consumer<String> warnings, Limits limits) {
        this.program = program;
        this.warnings = warnings;
        this.limits = limits;
    }

    /**
     * Checks that the program can be run; a bare name is looked up on {@code PATH}.
     *
     * @param warnings hears of each failed run, with the last 1 KiB of its output, from any thread
     */
    public static ReceiveHook of(Path program, Consumer<String> warnings) throws SieveException {
        return of(program, warnings, LIMITS);
    }

    static ReceiveHook of(Path program, Consumer<String> warnings, Limits limits) throws SieveException {
        String searchPath = Objects.requireNonNullElse(System.getenv("PATH"), "");
        ReceiveHook hook = new ReceiveHook(HookProgram.find(program, searchPath, limits.eachRun), warnings, limits);
        for (int i = 0; i < limits.running; i++) hook.workers.add(Workers.once("sieve-hook", hook::work));
        return hook;
    }

    /** Also tells a listener, such as an {@link AuditLog} or {@link Metrics}, of each run that fails. */
    public ReceiveHook reportingTo(ServerListener listener) {
        reported.add(listener);
        return this;
    }

    @Override
    public void onReceived(Client client, FileResult result, @Nullable Path stored) {
        if (stored == null) return;
        Job job = new Job(
                client,
                result.path(),
                stored.toAbsolutePath(),
                Map.of(
                        "SIEVE_NAME",
                        result.path(),
                        "SIEVE_CLIENT",
                        client.name(),
                        "SIEVE_BYTES",
                        Long.toString(result.size())));
        if (!enqueue(job)) abandon(job, "was not run");
    }

    /** Gives the queue 30 seconds, then kills what still runs and warns of each file that was left. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            notifyAll();
        }
        awaitWorkers(limits.closing);
        List<Job> left;
        synchronized (this) {
            left = List.copyOf(waiting);
            waiting.clear();
        }
        workers.forEach(Thread::interrupt);
        awaitWorkers(KILL_GRACE);
        for (Job job : left) abandon(job, "was not run");
    }

    private synchronized boolean enqueue(Job job) {
        try {
            while (!closed && waiting.size() >= limits.waiting) wait();
        } catch (InterruptedException e) {
            // The file is stored, so it is owed its run: an interrupted session may pass the bound by one.
            Thread.currentThread().interrupt();
        }
        if (closed) return false;
        waiting.add(job);
        notifyAll();
        return true;
    }

    /** Returns null once the hook is closed and the queue is empty. */
    private synchronized @Nullable Job next() throws InterruptedException {
        while (!closed && waiting.isEmpty()) wait();
        notifyAll();
        return waiting.poll();
    }

    private void work() {
        try {
            for (Job job = next(); job != null; job = next()) run(job);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run(Job job) throws InterruptedException {
        try {
            program.run(job.file, job.variables).ifPresent(fault -> warn(job, fault));
        } catch (InterruptedException e) {
            abandon(job, "was killed");
            throw e;
        }
    }

    private void awaitWorkers(Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        try {
            for (Thread worker : workers) NANOSECONDS.timedJoin(worker, deadline - System.nanoTime());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void abandon(Job job, String fate) {
        warn(job, fate + ", as the server is stopping");
    }

    private void warn(Job job, String fault) {
        new Listeners(reported).onHookFailed(job.client, job.name, "the hook " + fault);
        warnings.accept(Printable.of("the hook for " + job.file + " " + fault + "; the file is stored, so run "
                + program + " on it by hand"));
    }
}
