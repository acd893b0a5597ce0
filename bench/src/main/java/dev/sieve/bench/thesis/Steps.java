package dev.sieve.bench.thesis;

import dev.sieve.bench.Jmh;
import dev.sieve.bench.report.Machine;
import dev.sieve.bench.report.Plot;
import dev.sieve.bench.report.Sample;
import dev.sieve.bench.report.Table;
import dev.sieve.internal.protocol.FrameMac;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** Runs {@link StepBenchmarks} and reports them. */
final class Steps {
    private static final Map<String, Double> PUBLISHED_MILLIS = Map.of(
            "sieve: 10MB-50", 16.9,
            "integrate: 10MB-50", 0.03,
            "split: ES, 10MB-50", 0.24,
            "split: SS, 10MB-50", 0.36);

    private static final int WARM_UPS = 6;

    /** The JDK's GMAC uses the CPU's instructions only once its callers are compiled, which takes seconds. */
    private static final int MAC_WARM_UPS = 40;

    private Steps() {}

    static String run(Profile profile, Path folder) throws IOException {
        Table table = new Table("Step costs", "step", "ms", "ci95", "rate", "unit", "published ms");
        ChainedOptionsBuilder macs = options(profile, "mac", MAC_WARM_UPS);
        if (!FrameMac.loadNative()) {
            macs.param("library", "JDK");
            table.note("The native MAC is left out: this machine has no libcrypto.");
        }
        Plot passes = new Plot("Steps that touch every byte of 10 MB (less is better)", "", "ms");
        Plot splits = new Plot("Splitting 10 MB over two channels (less is better)", "", "microseconds");
        Path logs = Files.createDirectories(folder.resolve("jmh"));
        List<RunResult> results = new ArrayList<>(Jmh.run(macs, logs.resolve("macs.log")));
        results.addAll(Jmh.run(options(profile, "(?!mac).*", WARM_UPS), logs.resolve("steps.log")));
        for (RunResult result : results) {
            String step = result.getPrimaryResult().getLabel();
            String name = name(step, result.getParams());
            Sample millis = millis(result, 1);
            boolean simulator = step.equals("simulate");
            table.row(
                    name,
                    millis.mean(),
                    millis.ci95(),
                    1000 * (simulator ? StepBenchmarks.REQUESTS : StepBenchmarks.MEGABYTES) / millis.mean(),
                    simulator ? "requests/s" : "MB/s",
                    PUBLISHED_MILLIS.getOrDefault(name, Double.NaN));
            if (step.equals("split")) splits.range(step, name, millis(result, 1000));
            else if (!simulator) passes.range(step, name, millis);
        }
        table.note("A split only does arithmetic on lengths. \"sieve\" and \"integrate\" are those of SievedDocument,"
                + " and the second copies all 10 MB into one array. Combining is not measured alone, because the receiver"
                + " does it in the pass that integrates; the thesis's took 13.5 ms for ES and 0.14 ms for SS.");
        table.note("Means, and half the width of their 95% intervals. Profile " + profile + ", on " + Machine.describe()
                + ".");
        Plot.write(folder.resolve("steps.png"), 2, List.of(passes, splits));
        return table.write(folder, "steps");
    }

    private static ChainedOptionsBuilder options(Profile profile, String methods, int warmUps) {
        ChainedOptionsBuilder options = Jmh.options(StepBenchmarks.class, methods);
        TimeValue time = TimeValue.milliseconds(
                switch (profile) {
                    case TINY -> 1;
                    case QUICK -> 200;
                    case FULL -> 1000;
                });
        options.warmupTime(time).measurementTime(time);
        if (profile == Profile.TINY) return options.forks(0).warmupIterations(0).measurementIterations(1);
        return options.forks(profile == Profile.FULL ? 3 : 1)
                .warmupIterations(warmUps)
                .measurementIterations(5);
    }

    private static Sample millis(RunResult result, double factor) {
        return new Sample(result.getBenchmarkResults().stream()
                .flatMap(fork -> fork.getIterationResults().stream())
                .mapToDouble(iteration -> factor * iteration.getPrimaryResult().getScore())
                .toArray());
    }

    private static String name(String step, BenchmarkParams params) {
        List<String> values = new ArrayList<>();
        for (String key : new TreeSet<>(params.getParamsKeys())) {
            String value = params.getParam(key).replace("CHACHA20_POLY1305", "Poly1305");
            values.add(key.equals("passes") ? value + "-pass" : value);
        }
        return values.isEmpty() ? step : step + ": " + String.join(", ", values);
    }
}
