package dev.sieve.cli.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sieve.SieveException;
import dev.sieve.cli.options.DurationConverter;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class SimCommandTest {
    private record Run(int exit, String out, String err) {
        List<JsonNode> json() throws IOException {
            List<JsonNode> lines = new ArrayList<>();
            for (String line : out.lines().toList()) lines.add(new ObjectMapper().readTree(line));
            return lines;
        }
    }

    @TempDir
    Path folder;

    @Test
    void withNoOptionsItRepeatsTheThesis() {
        Run run = sim("");
        assertThat(run.out()).contains("thesis", "21.56", "350.56", "unstable", "beats no batching above 0.9");
        assertThat(run.out().lines().filter(line -> line.contains("greedy"))).hasSize(11);
        assertThat(run.err()).isEmpty();
        assertThat(sim("--rate 0.1 --links 2").out()).contains("formula").doesNotContain("thesis");
    }

    @Test
    void jsonIsOneLineForEachRateAndRuleAndNothingElse() throws IOException {
        Run run = sim("--rate 0.5,2 --batch none,size --json --target 10s");
        assertThat(run.json())
                .extracting(line -> line.get("rate") + " " + line.get("batch").asText() + " " + line.get("stable"))
                .containsExactly("0.5 none true", "0.5 size true", "2.0 none false", "2.0 size true");
        for (String field : List.of("turnaround", "turnaroundCi95", "turnaroundP99", "queueDelay", "queueLength")) {
            assertThat(run.json()).allMatch(line -> line.get(field).doubleValue() > 0, field);
        }
        assertThat(run.err()).contains("crossover", "use --batch size --batch-size");
    }

    @Test
    void csvLeavesTheUnknownEmptyWithoutShiftingColumns() {
        List<String> lines =
                sim("--rate 1 --batch greedy --runs 1 --csv").out().lines().toList();
        assertThat(lines).hasSize(2);
        assertThat(lines.get(0)).startsWith("rate,batch,batchSize,batchTimeout,turnaround,turnaroundCi95,");
        assertThat(lines.get(1)).startsWith("1.0,greedy,,,1.");
        assertThat(lines.get(1).split(",", -1)).hasSameSizeAs(lines.get(0).split(",", -1));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--batch greedy --batch-size 3      | 3",
                "--batch greedy,size --batch-size 3 | null",
                "--batch greedy,size --batch-cap 4  | 4",
                "--batch size                       | 5",
            })
    void theBatchSizeCapsGreedyOnlyWithoutTheSizeRule(String options, String size) throws IOException {
        assertThat(sim("--rate 1 --json " + options).json().get(0).get("batchSize"))
                .hasToString(size);
    }

    @Test
    void aTraceRunsWholeAtItsOwnRate() throws IOException {
        Path trace = Files.writeString(folder.resolve("t.csv"), "time,size\n0,1000000\n4,3000000\n");
        JsonNode line = sim("--batch none --setup-time 0 --file-time 0 --mb-time 1s --json --trace", trace)
                .json()
                .get(0);
        assertThat(line.get("rate").asDouble()).isEqualTo(0.25);
        assertThat(line.get("turnaround").asDouble()).isEqualTo(2);
    }

    @Test
    void thePlotIsAnImage() throws IOException {
        Path plot = folder.resolve("plot.png");
        Run run = sim("--rate 0.5,2 --batch none,greedy --plot", plot);
        assumeFalse(run.err().contains("no fonts"), run.err());
        assertThat(ImageIO.read(plot.toFile()).getWidth()).isEqualTo(900);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--rate 1,-2                       | rate -2 is out of range",
                "--rate NaN                        | rate NaN",
                "--rate ,                          | give a rate and a rule",
                "--batch-size 0                    | batch size of 0",
                "--batch eager                     | is not a rule",
                "--setup-time -1s                  | is negative",
                "--setup-time 0 --file-time 0      | less than a microsecond",
                "--links 0                         | links 0",
                "--warmup 2500                     | warm-up 2500",
                "--service fixed --service-cv 2    | leave out --service-cv",
                "--json --csv                      | choose one",
                "--plot out.gif                    | out.gif",
                "--trace missing.csv               | cannot read missing.csv",
            })
    void badInputIsNamedOnOneLine(String options, String message) {
        Run run = sim(options);
        assertThat(run.exit()).isEqualTo(2);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains(message).hasLineCount(1);
    }

    @Test
    void aFitBringsRatesToSuitIt(@TempDir Path scratch) throws IOException {
        Path log = Files.writeString(scratch.resolve("log"), """
                {"event":"summary","files":1,"bytes":1,"totalMs":10}
                {"event":"summary","files":5,"bytes":5,"totalMs":14}
                """);
        assertThat(sim("--batch greedy --csv --fit", log).out())
                .contains("\n10", "\n350")
                .doesNotContain("\n0.1,");
    }

    private static Run sim(String options, Path... files) {
        List<String> args = new ArrayList<>(options.isEmpty() ? List.of() : List.of(options.split(" ")));
        for (Path file : files) args.add(file.toString());
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exit = new CommandLine(new SimCommand())
                .registerConverter(Duration.class, new DurationConverter())
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .setParameterExceptionHandler((e, unused) -> {
                    err.write(e.getMessage());
                    return 2;
                })
                .setExecutionExceptionHandler((e, command, parsed) -> {
                    err.write(e.getMessage());
                    return ((SieveException) e).kind().exitCode();
                })
                .execute(args.toArray(String[]::new));
        return new Run(exit, out.toString(), err.toString());
    }
}
