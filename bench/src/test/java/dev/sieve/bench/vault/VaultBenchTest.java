package dev.sieve.bench.vault;

import static dev.sieve.bench.process.Programs.words;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sieve.bench.Trials;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VaultBenchTest {
    @TempDir
    Path folder;

    @Test
    void everyParallelismIsTimedBothWays() throws IOException {
        Trials.run(folder, words("threads --suites=age --megabytes=1 --rounds=1 --no-fork"));
        JsonNode rows = Trials.rows(folder.resolve("threads/threads.json"));
        assertThat(rows.findValues("ms"))
                .hasSize(2 * ThreadsBenchmark.arms().size())
                .allMatch(ms -> ms.asDouble() > 0);
    }

    @Test
    void bothProgramsMakeTheRoundTrip() throws IOException {
        Trials.assumeInstalled("age", "time");
        Trials.run(folder, words("age --suites=age --megabytes=1 --rounds=1 --sieve=%s", Trials.launcher(folder)));
        JsonNode rows = Trials.rows(folder.resolve("age/age.json"));
        assertThat(rows.findValues("peak MB")).hasSize(8).allMatch(peak -> peak.asDouble() > 1);
    }
}
