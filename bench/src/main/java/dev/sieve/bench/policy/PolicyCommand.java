package dev.sieve.bench.policy;

import static java.util.Objects.requireNonNull;

import dev.sieve.bench.Checkout;
import dev.sieve.bench.Jmh;
import dev.sieve.bench.report.Machine;
import dev.sieve.bench.report.Output;
import dev.sieve.bench.report.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.options.TimeValue;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Measures each kind of rule on one core, and on all of them. */
@Command(name = "policy", description = "Measures how fast policies mark the public test data, in JMH.")
public final class PolicyCommand implements Callable<Integer> {
    @Mixin
    private Output output = new Output();

    @picocli.CommandLine.Spec
    private picocli.CommandLine.Model.@Nullable CommandSpec spec;

    @Option(names = "--cases", split = ",", paramLabel = "NAME", description = "Some of: ${COMPLETION-CANDIDATES}.")
    private List<Case> cases = List.of(Case.values());

    @Option(names = "--data", paramLabel = "DIR", description = "The test data (default: ../shared/data/marking).")
    private Path data = Checkout.root().resolve("../shared/data/marking");

    @Option(names = "--rounds", paramLabel = "N", description = "Rounds of a second each (default: 5).")
    private int rounds = 5;

    @Option(names = "--one-core", description = "Leave out the runs on all cores.")
    private boolean oneCore;

    @Override
    public Integer call() throws IOException {
        Path folder = output.folder("policy");
        int cores = Runtime.getRuntime().availableProcessors();
        Table table = new Table("Marking by policy", "case", "policy", "secret %", "cores", "MB/s");
        for (Case subject : cases) {
            PolicyBenchmark once = new PolicyBenchmark();
            once.subject = subject;
            once.data = data.toString();
            once.bytes = 32_000_000;
            once.prepare();
            double secretShare = 100.0 * once.mark() / once.size();
            for (int used : oneCore || cores == 1 ? List.of(1) : List.of(1, cores)) {
                double seconds = medianSeconds(subject, used, folder.resolve("jmh.log"));
                table.row(
                        subject.name().toLowerCase(Locale.ROOT),
                        subject.policy,
                        secretShare,
                        used,
                        once.size() / 1e6 / seconds);
            }
        }
        requireNonNull(spec)
                .commandLine()
                .getOut()
                .println(table.note(Machine.describe()).write(folder, "policy"));
        return 0;
    }

    private double medianSeconds(Case subject, int cores, Path log) throws IOException {
        List<RunResult> results = Jmh.run(
                Jmh.options(PolicyBenchmark.class, "mark")
                        .param("subject", subject.name())
                        .param("data", data.toString())
                        .jvmArgsAppend(
                                "-XX:+UseSerialGC",
                                "-XX:ActiveProcessorCount=" + cores,
                                "-Dio.netty.leakDetection.level=disabled")
                        .mode(Mode.AverageTime)
                        .timeUnit(TimeUnit.SECONDS)
                        .forks(1)
                        // The detectors take the optimising compiler about four seconds.
                        .warmupIterations(5)
                        .warmupTime(TimeValue.seconds(1))
                        .measurementIterations(rounds)
                        .measurementTime(TimeValue.seconds(1)),
                log);
        return results.get(0).getPrimaryResult().getStatistics().getPercentile(50);
    }
}
