package dev.sieve.bench.thesis;

import static java.util.Objects.requireNonNull;

import dev.sieve.TransferReport;
import dev.sieve.bench.Texts;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.results.ScalarResult;

/** Carries the client's own timings out of JMH's fork, as secondary results of each iteration. */
public final class Readings implements InternalProfiler {
    private static final String SECURE = "secure";
    private static final String NEGOTIATED = "negotiated";
    private static final List<ScalarResult> ROUND = new CopyOnWriteArrayList<>();

    static void add(Arm arm, TransferReport report) {
        add(arm, Timing.RESPONSE, report.responseTime().toNanos() / 1e6, "ms");
        add(arm, Timing.TOTAL, report.totalTime().toNanos() / 1e6, "ms");
        add(arm, SECURE, (double) report.secureBytes() / Texts.MEGABYTE, "MB");
    }

    /** A result is a number, so the name travels as its label. */
    static void addCipherSuite(String name) {
        ROUND.add(new ScalarResult(name, 1, NEGOTIATED, AggregationPolicy.MAX));
    }

    static String cipherSuite(RunResult result) {
        return result.getSecondaryResults().keySet().stream()
                .filter(label -> NEGOTIATED.equals(
                        requireNonNull(result.getSecondaryResults().get(label)).getScoreUnit()))
                .collect(Collectors.joining(", "));
    }

    private static void add(Arm arm, Object what, double value, String unit) {
        ROUND.add(new ScalarResult(arm + " " + what, value, unit, AggregationPolicy.AVG));
    }

    /** Returns an arm's time in each round. A slow client's work is added afterwards, as the thesis did by sleeping. */
    static double[] millis(RunResult result, Arm arm, Timing timing, int extraMillis) {
        return result.getBenchmarkResults().stream()
                .flatMap(fork -> fork.getIterationResults().stream())
                .mapToDouble(round -> read(round, arm, timing) + extraMillis * read(round, arm, SECURE))
                .toArray();
    }

    private static double read(IterationResult round, Arm arm, Object what) {
        return requireNonNull(round.getSecondaryResults().get(arm + " " + what)).getScore();
    }

    @Override
    public String getDescription() {
        return "The response and total time of each transfer";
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
