package dev.sieve.bench.vault;

import dev.sieve.bench.Jmh;
import dev.sieve.bench.Readings;
import dev.sieve.bench.report.Machine;
import dev.sieve.bench.report.Output;
import dev.sieve.bench.report.Plot;
import dev.sieve.bench.report.Sample;
import dev.sieve.bench.report.Table;
import dev.sieve.vault.internal.file.Parallelism;
import dev.sieve.vault.internal.file.Suite;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Repeats Patel's experiment with each of the vault's ciphers. */
@Command(name = "threads", description = "Encrypts in memory on one thread and on all, by batch size, in JMH.")
public final class ThreadsCommand implements Callable<Integer> {
    /** Sections 5.3 and 5.4: the speed-up with four threads, by KiB. It gives one figure for "1MB to 64MB". */
    private static final Map<Integer, Double> PUBLISHED = new TreeMap<>(Map.of(512, 1.82, 1024, 1.53, 65_536, 1.53));

    @Option(names = "--suites", split = ",", paramLabel = "NAME", description = "Of ${COMPLETION-CANDIDATES}.")
    private List<Suite> suites = List.of(Suite.values());

    @Option(names = "--megabytes", description = "The size of the text (default: 300).")
    private int megabytes = 300;

    @Option(names = "--rounds", description = "Timed rounds, after one to warm up (default: 9).")
    private int rounds = 9;

    @Option(names = "--no-fork", description = "Run in this JVM and without warming up, to test the instruments.")
    private boolean noFork;

    @Mixin
    private final Output output = new Output();

    @Override
    public Integer call() throws IOException {
        if (megabytes < 1 || rounds < 1) throw new IOException("--megabytes and --rounds must be at least 1");
        Path folder = output.folder("threads");
        Table table = new Table(
                "Threads and batches, " + megabytes + " MB in memory",
                "cipher",
                "native",
                "step",
                "threads",
                "batch KiB",
                "ms",
                "least",
                "greatest",
                "speed-up");
        List<Plot> plots = new ArrayList<>();
        List<RunResult> results = Jmh.run(options(), folder.resolve("jmh.log"));
        int cores = Parallelism.allCores().threads();
        for (String step : List.of("seal", "open")) {
            String title =
                    (step.equals("seal") ? "Encrypting " : "Decrypting ") + megabytes + " MB on " + cores + " threads";
            Plot plot = new Plot(title, "batch, KiB", "speed-up over one thread").logAcross();
            for (RunResult result : results) {
                Suite suite = Suite.valueOf(result.getParams().getParam("suite"));
                double alone = millis(result, step, ThreadsBenchmark.ONE_THREAD).median();
                for (Parallelism arm : ThreadsBenchmark.arms()) {
                    Sample millis = millis(result, step, arm);
                    int kibibytes = arm.batchBytes() >> 10;
                    double speedUp = alone / millis.median();
                    table.row(
                            suite.cipherName(),
                            suite.algorithm().isNative(),
                            step,
                            arm.threads(),
                            kibibytes,
                            millis.median(),
                            millis.min(),
                            millis.max(),
                            speedUp);
                    if (arm.threads() == cores) plot.point(suite.cipherName(), kibibytes, speedUp, Double.NaN);
                }
            }
            plots.add(plot);
        }
        PUBLISHED.forEach(
                (size, speedUp) -> plots.get(0).point("xsalsa20-poly1305 (Patel)", size, speedUp, Double.NaN));
        Plot.write(folder.resolve("threads.png"), 2, plots);
        table.note("Medians of " + rounds + " rounds, each checked. " + Machine.describe() + ".");
        System.out.print(table.write(folder, "threads"));
        return 0;
    }

    private ChainedOptionsBuilder options() {
        return Jmh.options(ThreadsBenchmark.class, "round")
                .param("suite", suites.stream().map(Suite::name).toArray(String[]::new))
                .param("megabytes", Integer.toString(megabytes))
                .addProfiler(Readings.class)
                .forks(noFork ? 0 : 1)
                .warmupIterations(noFork ? 0 : 1)
                .measurementIterations(rounds);
    }

    private static Sample millis(RunResult result, String step, Parallelism arm) {
        return new Sample(Readings.of(result, step + " " + arm));
    }
}
