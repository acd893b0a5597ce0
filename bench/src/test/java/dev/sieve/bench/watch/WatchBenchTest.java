package dev.sieve.bench.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.TransferReport;
import dev.sieve.batch.BatchRule;
import dev.sieve.bench.cli.Bench;
import dev.sieve.keys.Authority;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WatchBenchTest {
    @TempDir
    Path folder;

    @Test
    void noFileIsQuickerThanSettlingAndTheLinkAllow() throws Exception {
        Path keys = folder.resolve("keys");
        Authority.create(keys, List.of(), new char[0]);
        Trial trial = Trial.run(keys, BatchRule.size(2), new double[] {0, 0, 0.01, 0.02});
        double least = Trial.SETTLE.toNanos() / 1e9 + 2 * Trial.FILE_BYTES / Trial.LINK_BYTES_PER_SECOND;
        assertThat(Arrays.stream(trial.turnarounds())).hasSize(4).allMatch(seconds -> seconds > least);
        assertThat(trial.batches()).extracting(TransferReport::files).containsExactly(2L, 2L);
    }

    @Test
    void eachRuleGetsARow() throws IOException {
        assertThat(Bench.commandLine().execute("watch", "--seconds=0.1", "--load=0.85", "--out=" + folder))
                .isZero();
        assertThat(Files.readAllLines(folder.resolve("watch/watch.csv")))
                .extracting(line -> line.replace("\"", "").split(",", 2)[0])
                .containsExactly("rule", "none", "size 5", "greedy");
    }
}
