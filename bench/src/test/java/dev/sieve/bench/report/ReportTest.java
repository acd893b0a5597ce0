package dev.sieve.bench.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
    @TempDir
    Path folder;

    @Test
    void aSampleHasTheTextbookStatistics() {
        Sample sample = new Sample(9, 1, 4, 2);
        assertThat(List.of(sample.min(), sample.median(), sample.mean(), sample.max()))
                .containsExactly(1.0, 3.0, 4.0, 9.0);
        assertThat(sample.ci95()).isCloseTo(3.182 * Math.sqrt(38.0 / 3 / 4), within(0.01));
        assertThat(new Sample(5, 1, 3).median()).isEqualTo(3);
        assertThat(new Sample(7).ci95()).isNaN();
    }

    @Test
    void aTableIsRoundedOnlyForPeople() throws IOException {
        Table table = new Table("Times", "tool", "s").row("a, b", 1.23456).row("c", Double.NaN);
        assertThat(table.write(folder, "t")).contains("| a, b | 1.23 |", "| c |  |");
        assertThat(folder.resolve("t.csv")).hasContent("tool,s\n\"a, b\",1.23456\nc,\n");
        assertThat(folder.resolve("t.json")).content().contains("1.23456").doesNotContain("NaN");
    }
}
