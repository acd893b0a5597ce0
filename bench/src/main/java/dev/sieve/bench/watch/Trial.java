package dev.sieve.bench.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.TransferReport;
import dev.sieve.batch.BatchRule;
import dev.sieve.bench.Scratch;
import dev.sieve.cli.output.Terminal;
import dev.sieve.cli.output.TransferOutput;
import dev.sieve.client.SieveClient;
import dev.sieve.client.watch.WatchListener;
import dev.sieve.client.watch.Watcher;
import dev.sieve.internal.text.Causes;
import dev.sieve.keys.Credentials;
import dev.sieve.server.ServerListener;
import dev.sieve.server.ServerListener.Client;
import dev.sieve.server.SieveServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One run of a real watcher, server and slow link: files are dropped at given times, and timed until acknowledged. */
final class Trial implements WatchListener {
    static final int FILE_BYTES = 20_000;
    static final Duration SETTLE = Duration.ofMillis(50);
    static final Duration ONE_WAY_DELAY = Duration.ofMillis(5);
    static final double LINK_BYTES_PER_SECOND = 2e6;
    private static final int PATIENCE_SECONDS = 60;

    private final double[] droppedAt;
    private final double[] doneAt;
    private final List<Integer> inBatch = new ArrayList<>();
    private final List<TransferReport> batches = new ArrayList<>();
    private final ByteArrayOutputStream json = new ByteArrayOutputStream();
    private final TransferOutput printer;
    private final CountDownLatch connected = new CountDownLatch(1);
    private final Semaphore done = new Semaphore(0);
    private final long originNanos = System.nanoTime();

    private Trial(int files) {
        droppedAt = new double[files];
        doneAt = new double[files];
        Terminal terminal = new Terminal(InputStream.nullInputStream(), json, System.err, Map.of(), false, false);
        printer = new TransferOutput(terminal, TransferOutput.Style.JSON, "sent", false, false);
    }

    /** Drops a file at each of these times, in seconds, and returns once all of them are stored. */
    static Trial run(Path keys, BatchRule rule, double[] times) throws IOException, InterruptedException {
        Trial trial = new Trial(times.length);
        try (Scratch scratch = new Scratch(Scratch.memory());
                SieveServer server = SieveServer.builder(
                                scratch.folder("inbox"), Credentials.load(keys.resolve("server.p12")))
                        .listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                        .listener(new ServerListener() {
                            @Override
                            public void onSessionStart(Client client) {
                                trial.connected.countDown();
                            }
                        })
                        .start();
                SlowLink link = new SlowLink(server.address().getPort(), ONE_WAY_DELAY, LINK_BYTES_PER_SECOND);
                Watcher watcher = Watcher.builder(
                                SieveClient.builder(
                                        "localhost", link.port(), Credentials.load(keys.resolve("client.p12"))),
                                scratch.folder("watched"),
                                "")
                        .rule(rule)
                        .settle(SETTLE)
                        .listener(trial)
                        .build()) {
            new Thread(() -> trial.watch(watcher), "watcher").start();
            trial.drop(times, scratch);
            for (int file = 0; file < times.length; file++) {
                if (!Arrays.equals(Files.readAllBytes(scratch.path().resolve("inbox/" + file)), content(file))) {
                    throw new IOException("file " + file + " arrived changed");
                }
            }
        }
        return trial;
    }

    private void watch(Watcher watcher) {
        try {
            watcher.run();
        } catch (SieveException e) {
            onNote(Causes.of(e));
        }
    }

    private void drop(double[] times, Scratch scratch) throws IOException, InterruptedException {
        Path watched = scratch.folder("watched");
        if (!connected.await(PATIENCE_SECONDS, TimeUnit.SECONDS)) throw new IOException("the watcher did not connect");
        double start = seconds() + 0.1;
        for (int file = 0; file < times.length; file++) {
            Path draft = Files.write(scratch.path().resolve("draft"), content(file));
            while (seconds() < start + times[file])
                LockSupport.parkNanos((long) ((start + times[file] - seconds()) * 1e9));
            droppedAt[file] = seconds();
            Files.move(draft, watched.resolve(String.valueOf(file)), StandardCopyOption.ATOMIC_MOVE);
        }
        if (!done.tryAcquire(times.length, PATIENCE_SECONDS, TimeUnit.SECONDS)) {
            throw new IOException("only " + done.availablePermits() + " of " + times.length + " files arrived");
        }
    }

    private static byte[] content(int file) {
        byte[] bytes = new byte[FILE_BYTES];
        new SplittableRandom(file).nextBytes(bytes);
        return bytes;
    }

    private double seconds() {
        return (System.nanoTime() - originNanos) / 1e9;
    }

    @Override
    public void onFile(FileResult result) {
        if (result.status() == FileResult.Status.SENT) inBatch.add(Integer.valueOf(result.path()));
        else onNote(result.path() + " was not sent: " + result.detail());
    }

    /** As in the model, a file is done when its batch is. */
    @Override
    public void onBatch(TransferReport report) {
        double now = seconds();
        for (int file : inBatch) doneAt[file] = now;
        batches.add(report);
        printer.finish(report);
        done.release(inBatch.size());
        inBatch.clear();
    }

    @Override
    public void onNote(String note) {
        printer.onNote(note);
    }

    /** Returns the times from each drop to the end of its batch, in seconds, the settle time included. */
    double[] turnarounds() {
        return IntStream.range(0, doneAt.length)
                .mapToDouble(file -> doneAt[file] - droppedAt[file])
                .toArray();
    }

    List<TransferReport> batches() {
        return batches;
    }

    /** Returns the times at which the files really were dropped, as {@code sieve sim --trace} reads them. */
    String trace() {
        return Arrays.stream(droppedAt)
                .mapToObj(time -> String.format(Locale.ROOT, "%.6f\n", time))
                .collect(Collectors.joining("", "time_s\n", ""));
    }

    /** Returns the summaries that {@code sieve watch --json} would have printed. */
    String log() {
        return json.toString(UTF_8);
    }
}
