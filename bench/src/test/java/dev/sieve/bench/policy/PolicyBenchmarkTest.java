package dev.sieve.bench.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PolicyBenchmarkTest {
    @ParameterizedTest
    @EnumSource(Case.class)
    void eachCaseIsMarkedWithoutAWarning(Case subject) throws IOException {
        PolicyBenchmark benchmark = new PolicyBenchmark();
        benchmark.subject = subject;
        benchmark.data = "../../shared/data/marking";
        benchmark.bytes = 1;
        assumeTrue(Files.isDirectory(Path.of(benchmark.data)), "needs the public test data in ../shared");
        benchmark.prepare();
        // The log holds no record number, so the pattern has nothing to find.
        assertThat(benchmark.mark()).isBetween(subject == Case.PATTERN ? 0L : 1L, benchmark.size() * 9 / 10);
    }
}
