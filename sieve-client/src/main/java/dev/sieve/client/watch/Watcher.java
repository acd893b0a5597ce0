package dev.sieve.client.watch;

import dev.sieve.SieveException;
import dev.sieve.batch.BatchRule;
import dev.sieve.client.ClientBuilder;
import dev.sieve.client.SieveClient;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.store.RawPaths;
import dev.sieve.internal.text.Causes;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends what is in a folder and what arrives there, each file once it has stopped changing and again when it changes.
 *
 * <pre>{@code
 * ClientBuilder client = SieveClient.builder("archive.example.org", 7483, keys);
 * try (Watcher watcher = Watcher.builder(client, Path.of("outbox"), "inbox/").build()) {
 *     watcher.run(); // Until another thread closes it.
 * }
 * }</pre>
 *
 * <p>It outlasts a server that is down, a full disk and a folder that is replaced. Deletions are not passed on.
 */
public final class Watcher implements AutoCloseable {
    /**
     * How a watcher is doing.
     *
     * @param waiting the files that settle, queue or wait for a retry, up to 50,000
     * @param failing those of them that have failed
     * @param longestWait since the oldest of them was noticed, or zero
     * @param lastSuccess when the server last stored a file or confirmed that it has one, or the epoch
     * @param trouble what keeps files from arriving, without any name, or empty
     */
    public record Status(int waiting, int failing, Duration longestWait, Instant lastSuccess, String trouble) {}

    /** How often an idle watcher makes sure of its session. */
    private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(5);

    /** Lets the events of a busy writer merge, at the price of noticing a file this much later. */
    private static final int GATHER_MILLIS = 2;

    private static final int STOP_WAIT_SECONDS = 3;

    private final long originNanos = System.nanoTime();
    private final SieveClient client;
    private final String remoteFolder;
    private final NoteLimiter notes;
    private final WatchedFolder tree;
    private final Deliveries deliveries;
    private final Backlog backlog;
    private final BatchSender sender;
    private final Outage outage;
    private final Thread scanning;
    private final Semaphore wakeUps = new Semaphore(0);
    private final ReentrantLock running = new ReentrantLock();
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile @Nullable Throwable scannerFailure;
    private volatile boolean cutOff;

    Watcher(WatcherBuilder choices) throws SieveException {
        LongSupplier clock = () -> System.nanoTime() - originNanos;
        notes = new NoteLimiter(choices.listener::onNote, clock);
        sender = new BatchSender(notes, choices.listener);
        // It holds nothing until it connects.
        client = choices.client.retries(0).listener(sender).build().encrypting(choices.encryption);
        try {
            tree = new WatchedFolder(choices.folder, client::excludes, choices.includeTemporary);
            if (!Files.isReadable(tree.path(""))) throw new AccessDeniedException(null);
        } catch (IOException e) {
            throw WatcherBuilder.usage(
                    "cannot watch " + choices.folder + ": " + Causes.of(e) + "; name a readable folder");
        }
        choices.check(client, tree);
        remoteFolder = choices.remoteFolder;
        DeliveryTable table = new DeliveryTable(DeliveryTable.MAX_NAMES);
        String owner = String.join(
                "\0",
                RawPaths.text(choices.folder.toAbsolutePath().normalize()),
                client.server(),
                client.remoteFolder(remoteFolder) + (choices.encryption == null ? "" : "\0encrypted"));
        deliveries = new Deliveries(
                table, choices.stateFile == null ? null : StateFile.open(choices.stateFile, owner, table), notes);
        Backlog.Rules rules =
                new Backlog.Rules(choices.rule, choices.settleNanos, choices.limitNanos, Backlog.MAX_FILES);
        backlog = new Backlog(rules, tree, deliveries, notes, clock);

        outage = new Outage(notes::repeatable, clock, new SplittableRandom());
        FolderEvents events = new FolderEvents(FolderEvents.MAX_FOLDERS, notes);
        FolderScanner scanner = new FolderScanner(
                tree, backlog, deliveries, events, new Rescans(choices.rescanNanos, clock), notes, clock);
        scanning = new Thread(() -> scan(scanner), "sieve-watch");
        scanning.setDaemon(true);
    }

    /**
     * Starts on a watcher that sends a folder's contents into a remote folder. It makes its own client from {@code
     * client}, whose listener and number of retries it replaces.
     */
    public static WatcherBuilder builder(ClientBuilder client, Path folder, String remoteFolder) {
        return new WatcherBuilder(client, folder, remoteFolder);
    }

    /**
     * Watches, once, until it is closed or this thread is interrupted.
     *
     * @throws SieveException if the server refuses the client or the destination, or data keeps failing authentication
     */
    public void run() throws SieveException {
        running.lock();
        try {
            if (closed.get()) return;
            scanning.start();
            while (!closed.get() && !Thread.currentThread().isInterrupted()) {
                Throwable failure = scannerFailure;
                if (failure != null) throw Faults.of(failure);
                notes.tick();
                long waitNanos = outage.pauseNanos() > 0 ? outage.pauseNanos() : work();
                if (wakeUps.tryAcquire(Math.min(waitNanos, IDLE_NANOS), TimeUnit.NANOSECONDS)) wakeUps.drainPermits();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            scanning.interrupt();
            running.unlock();
        }
    }

    /** Says how it is doing, to any thread. */
    public Status status() {
        String trouble = cutOff ? "the server cannot be used" : "";
        return backlog.status(
                sender.lastSuccess, Files.isReadable(tree.path("")) ? trouble : "the folder cannot be read");
    }

    /** Sends a batch if one is due, and returns how long there will be nothing to do. */
    private long work() throws SieveException {
        List<Pending> batch = backlog.take();
        try {
            if (batch.isEmpty()) client.connect();
            else outage.batchEnded(sender.send(client, tree.path(""), backlog, batch, remoteFolder));
            outage.over();
            cutOff = false;
        } catch (SieveException e) {
            cutOff = true;
            if (!closed.get() && !Thread.currentThread().isInterrupted()) outage.failed(e);
            return 0;
        } finally {
            if (!batch.isEmpty()) deliveries.save();
        }
        return backlog.nanosUntilDue();
    }

    private void scan(FolderScanner scanner) {
        try (scanner) {
            while (!Thread.currentThread().isInterrupted()) {
                scanner.step(scanner.idleNanos());
                if (backlog.nanosUntilDue() != BatchRule.NEVER) wakeUps.release();
                if (scanner.idleNanos() > 0) Thread.sleep(GATHER_MILLIS);
            }
        } catch (InterruptedException stopped) {
            // That is how it ends.
        } catch (RuntimeException | Error e) {
            scannerFailure = e; // A watcher that has gone blind must not seem to run.
            wakeUps.release();
        }
    }

    /** Stops, from any thread. A transfer that is under way is left resumable. */
    @Override
    public void close() {
        if (closed.getAndSet(true)) return;
        wakeUps.release();
        client.close();
        try {
            if (running.tryLock(STOP_WAIT_SECONDS, TimeUnit.SECONDS)) running.unlock();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        deliveries.close();
    }
}
