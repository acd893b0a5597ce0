package dev.sieve.bench;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.results.ScalarResult;

/** Carries a benchmark's own timings out of JMH's fork, as secondary results of each iteration. */
public final class Readings implements InternalProfiler {
    private static final List<ScalarResult> ROUND = new CopyOnWriteArrayList<>();

    public static void add(String label, double value, String unit) {
        ROUND.add(new ScalarResult(label, value, unit, AggregationPolicy.AVG));
    }

    /** Returns what each iteration added under a label. */
    public static double[] of(RunResult result, String label) {
        return result.getBenchmarkResults().stream()
                .flatMap(fork -> fork.getIterationResults().stream())
                .mapToDouble(round ->
                        requireNonNull(round.getSecondaryResults().get(label)).getScore())
                .toArray();
    }

    @Override
    public String getDescription() {
        return "The time of each part of an iteration";
    }

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
        ROUND.clear();
    }

    @Override
    public List<ScalarResult> afterIteration(
            BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
        return List.copyOf(ROUND);
    }
}
