package dev.sieve.bench.watch;

import dev.sieve.batch.BatchRule;
import dev.sieve.bench.Scratch;
import dev.sieve.bench.report.Output;
import dev.sieve.bench.report.Plot;
import dev.sieve.bench.report.Sample;
import dev.sieve.bench.report.Table;
import dev.sieve.keys.Authority;
import dev.sieve.sim.Arrivals;
import dev.sieve.sim.Experiment;
import dev.sieve.sim.Measure;
import dev.sieve.sim.Result;
import dev.sieve.sim.Service;
import dev.sieve.sim.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Fits the simulator to a real watcher, then tests its predictions on runs that the fit has not seen. */
@Command(
        name = "watch",
        description = "Drops Poisson arrivals into a watched folder, beside the simulator's prediction.")
public final class WatchBench implements Callable<Integer> {
    private static final int BATCH_SIZE = 5;
    private static final List<BatchRule> RULES =
            List.of(BatchRule.none(), BatchRule.size(BATCH_SIZE), BatchRule.greedy());
    private static final int[] CALIBRATION_SIZES = {1, 5, 20};
    private static final int SIMULATED_RUNS = 50;
    private static final double SETTLE_MILLIS = Trial.SETTLE.toNanos() / 1e6;

    @Option(names = "--load", split = ",", description = "Shares of each rule's saturation rate (default: 0.5,0.85).")
    private double[] loads = {0.5, 0.85};

    @Option(names = "--seconds", description = "The length of each run (default: 20).")
    private double seconds = 20;

    @Option(names = "--seed", description = "Fixes the arrivals (default: 1).")
    private long seed = 1;

    @Mixin
    private Output output = new Output();

    @Spec
    @SuppressWarnings("NullAway.Init") // Picocli sets it.
    private CommandSpec spec;

    private final Table table = new Table(
            "A real watcher beside the simulator",
            "rule",
            "load",
            "files/s",
            "files",
            "mean ms",
            "predicted mean ms",
            "error %",
            "p95 ms",
            "predicted p95 ms",
            "batch",
            "predicted batch",
            "busy s",
            "predicted busy s");
    private final Plot means = new Plot("Mean turnaround", "rule and load", "ms, without the settle time");
    private final Plot tails = new Plot("95th percentile", "rule and load", "ms, without the settle time");

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (!(seconds > 0 && seconds <= 600) || !Arrays.stream(loads).allMatch(load -> load >= 0.01 && load < 1)) {
            throw new ParameterException(spec.commandLine(), "give up to 600 seconds, and loads from 0.01 to below 1");
        }
        Path folder = output.folder("watch");
        try (Scratch scratch = new Scratch(Scratch.memory())) {
            Path keys = scratch.path().resolve("keys");
            Authority.create(keys, List.of(), new char[0]);
            Service service = calibrate(keys, folder.resolve("calibration.jsonl"));
            for (BatchRule rule : RULES) {
                double saturation = new Experiment(Arrivals.poisson(), service, 1, 1, 0, 1, seed).capacity(rule);
                for (double load : loads) {
                    Trial trial = Trial.run(keys, rule, poisson(load * saturation));
                    compare(rule, load, trial, service, folder);
                }
            }
            table.note("Fitted beforehand: set-up " + Table.shown(1e3 * service.setupSeconds()) + " ms, "
                    + Table.shown(1e3 * service.fileSeconds()) + " ms a file, variation "
                    + Table.shown(service.variation())
                    + ". The settle time, " + Table.shown(SETTLE_MILLIS)
                    + " ms, is taken off each measured turnaround.");
        }
        spec.commandLine().getOut().println(table.write(folder, "watch"));
        if (Plot.canDraw()) Plot.write(folder.resolve("watch.png"), 2, List.of(means, tails));
        return 0;
    }

    /** Times batches of several sizes, back to back. The first pass only warms the JIT compiler. */
    private Service calibrate(Path keys, Path log) throws IOException, InterruptedException {
        int batches = (int) Math.ceil(seconds);
        StringBuilder summaries = new StringBuilder();
        for (int pass = 0; pass < 2; pass++) {
            summaries.setLength(0);
            for (int size : CALIBRATION_SIZES) {
                int files = size * Math.max(1, batches * BATCH_SIZE / (size + 1));
                summaries.append(
                        Trial.run(keys, BatchRule.size(size), new double[files]).log());
            }
        }
        return Service.fit(Files.writeString(log, summaries), false);
    }

    /** Whole batches, since a real size rule never sends a short one. */
    private double[] poisson(double rate) {
        Random random = new Random(seed);
        double[] times = new double[BATCH_SIZE * (int) Math.ceil(rate * seconds / BATCH_SIZE)];
        for (int i = 1; i < times.length; i++) times[i] = times[i - 1] + random.nextExponential() / rate;
        return times;
    }

    private void compare(BatchRule rule, double load, Trial trial, Service service, Path folder) throws IOException {
        String name = rule.kind() + "-" + load;
        Files.writeString(folder.resolve(name + ".jsonl"), trial.log());
        Trace trace = Trace.read(Files.writeString(folder.resolve(name + ".csv"), trial.trace()));
        int files = trace.requests();
        Result predicted = new Experiment(trace, service, 1, files, 0, SIMULATED_RUNS, seed).run(trace.rate(), rule);
        double predictedMean = 1e3 * predicted.get(Measure.TURNAROUND).mean();
        double predictedP95 = 1e3 * predicted.get(Measure.TURNAROUND_P95).mean();

        // Settling delays every arrival alike, so the queue meets the same gaps. Left in, it would flatter the error.
        double[] millis = Arrays.stream(trial.turnarounds())
                .map(time -> 1e3 * time - SETTLE_MILLIS)
                .sorted()
                .toArray();
        double mean = new Sample(millis).mean();
        double p95 = millis[(int) Math.ceil(0.95 * files) - 1];
        int batches = trial.batches().size();
        double busy = trial.batches().stream()
                .mapToDouble(batch -> batch.responseTime().toNanos() / 1e9)
                .sum();

        table.row(
                rule.toString(),
                load,
                trace.rate(),
                files,
                mean,
                predictedMean,
                100 * (mean / predictedMean - 1),
                p95,
                predictedP95,
                (double) files / batches,
                predicted.get(Measure.BATCH_SIZE).mean(),
                busy,
                batches * service.setupSeconds() + files * service.fileSeconds());
        String group = rule + ", " + Math.round(100 * load) + "%";
        means.bar("measured", group, mean, Double.NaN).bar("predicted", group, predictedMean, Double.NaN);
        tails.bar("measured", group, p95, Double.NaN).bar("predicted", group, predictedP95, Double.NaN);
    }
}
