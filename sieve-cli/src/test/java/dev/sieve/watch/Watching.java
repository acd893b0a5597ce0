package dev.sieve.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.TransferReport;
import dev.sieve.client.ClientBuilder;
import dev.sieve.client.SieveClient;
import dev.sieve.client.watch.WatchListener;
import dev.sieve.client.watch.Watcher;
import dev.sieve.client.watch.WatcherBuilder;
import dev.sieve.internal.store.RawPaths;
import dev.sieve.keys.Credentials;
import dev.sieve.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.function.UnaryOperator;

/** A watcher of a rig's source folder on a thread of its own, and all that it has told. */
final class Watching implements WatchListener, AutoCloseable {
    final List<FileResult> results = new CopyOnWriteArrayList<>();
    final List<TransferReport> batches = new CopyOnWriteArrayList<>();
    final List<String> notes = new CopyOnWriteArrayList<>();
    final FutureTask<Void> run;
    volatile Runnable duringTransfer = () -> {};
    private final Rig rig;
    private final Watcher watcher;

    private Watching(Rig rig, ClientBuilder client, UnaryOperator<WatcherBuilder> choices) throws SieveException {
        this.rig = rig;
        // With rescans out of reach, a test passes only if events do the work.
        WatcherBuilder builder =
                Watcher.builder(client, rig.source(), "").settle(Duration.ZERO).rescan(Duration.ofDays(1));
        watcher = choices.apply(builder).listener(this).build();
        run = new FutureTask<>(() -> {
            watcher.run();
            return null;
        });
        new Thread(run, "watching").start();
    }

    static Watching start(Rig rig, int port) throws SieveException {
        return start(rig, port, client -> client, watcher -> watcher);
    }

    static Watching start(Rig rig, int port, UnaryOperator<ClientBuilder> client, UnaryOperator<WatcherBuilder> watcher)
            throws SieveException {
        ClientBuilder builder = SieveClient.builder("localhost", port, Credentials.load(rig.keystore("client")));
        return rig.own(new Watching(rig, client.apply(builder), watcher));
    }

    /** Puts a finished file into the watched folder in one step. */
    static Path drop(Rig rig, String name, byte[] content) throws IOException {
        Path file = rig.source().resolve(RawPaths.of(name));
        Files.createDirectories(file.getParent());
        return Files.move(Files.write(rig.root().resolve("draft"), content), file, StandardCopyOption.ATOMIC_MOVE);
    }

    static Path drop(Rig rig, String name, String content) throws IOException {
        return drop(rig, name, content.getBytes(UTF_8));
    }

    /** Drops a file, and waits until it has arrived. */
    void deliver(String name, String content) throws Exception {
        long before = count(name, FileResult.Status.SENT);
        drop(rig, name, content);
        await(name, FileResult.Status.SENT, before + 1);
    }

    void await(String name, FileResult.Status status, long times) throws Exception {
        until(name + " " + status, () -> count(name, status) >= times);
    }

    void until(String what, Callable<Boolean> condition) throws Exception {
        Rig.await(what, () -> {
            if (run.isDone()) run.get(); // It throws what ended the watcher.
            return condition.call();
        });
    }

    long count(String name, FileResult.Status status) {
        return results.stream()
                .filter(result -> result.path().equals(name) && result.status() == status)
                .count();
    }

    @Override
    public void onFile(FileResult result) {
        results.add(result);
    }

    @Override
    public void onBatch(TransferReport report) {
        batches.add(report);
    }

    @Override
    public void onNote(String note) {
        notes.add(note);
    }

    @Override
    public void onProgress(long doneBytes, long knownBytes) {
        if (doneBytes > 0) duringTransfer.run();
    }

    @Override
    public void close() {
        watcher.close();
    }
}
