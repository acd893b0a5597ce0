package dev.sieve.bench.thesis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sieve.bench.cli.Bench;
import dev.sieve.bench.report.Plot;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs every suite once, tiny. The testbed checks each transfer's bytes, share, channels and cipher. */
class ThesisTest {
    @TempDir
    Path out;

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "CIPHER")
    void aSuiteReportsBothTimesOfEveryPoint(Suite suite) throws IOException {
        JsonNode rows = run(suite.toString(), "--settings=today");
        assertThat(rows).hasSize(2 * suite.points(Profile.TINY).size()).allSatisfy(row -> {
            double sieve = row.get("sieve ms").asDouble();
            double secureOnly = row.get("secure-only ms").asDouble();
            assertThat(sieve).isPositive();
            assertThat(row.get("improvement %").asDouble())
                    .isCloseTo(100 * (secureOnly - sieve) / secureOnly, within(1e-6));
        });
    }

    @Test
    void theOldCiphersAreReallyNegotiated() throws IOException {
        JsonNode rows = run("cipher", "--rounds=2");
        assertThat(out.resolve("thesis/cipher.md")).content().contains("WITH_3DES_EDE_CBC_SHA", "WITH_AES_256_CBC_SHA");
        assertThat(rows.findValuesAsText("setting"))
                .containsOnly("TLS 1.3, unshaped", "3DES-CBC, TLS 1.2, 100 Mbit/s", "AES-256-CBC, TLS 1.2, 100 Mbit/s");
        assertThat(rows.findValuesAsText("published %")).contains("67.0", "30.0");
        assertThat(rows.findValues("improvement ci95")).hasSize(rows.size());
        assumeTrue(Plot.canDraw(), "plots need fontconfig and a font");
        assertThat(out.resolve("thesis/cipher.png")).isNotEmptyFile();
    }

    @Test
    void anotherCipherFailsTheRun() {
        assertThatThrownBy(() -> Setting.DES.check("TLS_AES_128_GCM_SHA256")).hasMessageContaining("3DES");
        assertThatThrownBy(() -> Setting.TODAY.check("")).isInstanceOf(IOException.class);
    }

    @Test
    void everyStepIsMeasured() throws IOException {
        JsonNode rows = run("steps");
        assertThat(rows.findValuesAsText("step"))
                .contains(
                        "scan: 2-pass, dense", "split: SS, 10MB-50", "mac: JDK, GMAC", "integrate: dense", "simulate");
        assertThat(rows.findValues("published ms")).hasSize(4);
        assertThat(rows.findValues("rate")).allMatch(rate -> rate.asDouble() > 0);
    }

    @Test
    void noiseThatBothSystemsShareLeavesTheImprovementCertain() {
        Improvement shared = Improvement.of(new double[] {3, 6, 30}, new double[] {4, 8, 40});
        assertThat(shared.percent()).isCloseTo(25, within(1e-9));
        assertThat(shared.percentCi95()).isCloseTo(0, within(1e-9));
        Improvement noisy = Improvement.of(new double[] {4, 5, 6}, new double[] {10, 10, 10});
        assertThat(noisy.percentCi95()).isCloseTo(10 * 4.303 / Math.sqrt(3), within(0.01));
    }

    private JsonNode run(String suite, String... more) throws IOException {
        List<String> arguments = new ArrayList<>(List.of("thesis", "--tiny", "--suites=" + suite, "--out=" + out));
        arguments.addAll(List.of(more));
        assertThat(Bench.commandLine().execute(arguments.toArray(String[]::new)))
                .isZero();
        return new ObjectMapper()
                .readTree(out.resolve("thesis/" + suite + ".json").toFile())
                .get("rows");
    }
}
