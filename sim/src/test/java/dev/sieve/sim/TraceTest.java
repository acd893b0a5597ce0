package dev.sieve.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.sieve.SieveException;
import dev.sieve.batch.BatchRule;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TraceTest {
    private static final String CLEAN = "time,size\n0,500\n1.5,2000\n1234.25,3000000\n";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                CLEAN,
                "0,500\n1.5,2000\n1234.25,3e6",
                "time,size\r0,500\r1.5,2000\r1234.25,3000000\r",
                "sep=;\r\nTime (s);Size (bytes);\r\n0;500;\r\n1,5;2.000;\r\n;;\r\n1.234,25;3.000.000;\r\n",
                "Uploads, March\n\n\"time\",\"size\"\n\"0\",\"500\"\n\"1.5\",\"2,000\"\n\"1,234.25\",\"3,000,000\"\n",
                "# by hand\nname\tsize_kb\ttime_ms\na\t0.5\t1000\nb\t 2 \t2500\n# pause\nc\t3\u00a0000\t1235250\n",
                "timestamp,bytes\n2025-01-31 09:00:00,500\n2025-01-31T10:00:01.5+01:00,2000\n2025-01-31T09:20:34.25Z,3000000\n",
            })
    void everySpellingReadsLikeTheCleanOne(String text) throws IOException {
        assertClean(read(text));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "time\n12/01/2025 23:59\n13/01/2025 00:00:30",
                "time\n1/12/2025 11:59 PM\n1/13/2025 12:00:30 AM",
                "time\n1/2/2025 9:00\n1/2/2025 9:01:30",
                "time\n31.01.2025 23:59:00,0\n1.2.2025 00:00:30",
                "time\n31 Jan 2025 23:59:00\n01-FEB-2025 00:00:30",
                "time\n2025/01/31 23:59:00\n2025/02/01 00:00:30",
                "time (days)\n45670.5\n45670.5010416667",
                "time_s\n45670.123456\n45760.123456",
            })
    void datesAreReadAsSpreadsheetsSaveThem(String text) throws IOException {
        assertThat(1 / read(text).rate()).isCloseTo(90, within(1e-4));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aByteOrderMarkNamesTheEncoding(String encoding) throws IOException {
        assertClean(
                Trace.read(Files.writeString(folder.resolve("t.csv"), "\ufeff" + CLEAN, Charset.forName(encoding))));
    }

    static List<Arguments> malformed() {
        return List.of(
                arguments("time,size\n0,1\n\nsoon,1\n", "line 4: time 'soon' is not a number"),
                arguments("soon,1\n1,1\n2,1\n", "line 1: time 'soon' is not a number"),
                arguments("time,size\r\n0,1\r\n\r\n1,-5\r\n", "line 4: size '-5' is negative"),
                arguments("time,size\n0,1\n1\n", "line 3: size '' is empty"),
                arguments("time,size\n0,1\n1,5,1\n", "line 3: the row has 3 cells"),
                arguments("time,size\n2,1\n1,1\n", "line 3: time '1' is earlier"),
                arguments("time,size\n0,1\n#N/A,1\n", "line 3: time '#N/A'"),
                arguments("time,size\n0,1\n1e99,1\n", "line 3: time '1e99' is out of range"),
                arguments("time,size\n0,1\n\"1,234\",1\n", "line 3: time '1,234' has a comma"),
                arguments("time;size\n0,5;1\n1.5;1\n", "line 3: time '1.5' has another decimal mark"),
                arguments("time,size\n0,1\n\"1,1\n", "line 3: the row is not valid CSV"),
                arguments("time,size (blocks)\n0,1\n", "line 1: 'size (blocks)' has an unknown unit"),
                arguments("time,size\n3,1\n3,1\n", "two or more different times"),
                arguments("time\n1/2/2025 9:00\n2/2/2025 9:00\n", "line 2: time '1/2/2025 9:00' may have the day"),
                arguments("time\n30.02.2025 9:00\n", "line 2: time '30.02.2025 9:00' is not a date"),
                arguments("time\n45670.5\n45670.5010416667\n", "name the column time_s or time_days"),
                arguments("", "two or more different times"));
    }

    @ParameterizedTest
    @MethodSource("malformed")
    void aMalformedTraceNamesTheLine(String text, String message) {
        assertThatThrownBy(() -> read(text)).isInstanceOf(SieveException.class).hasMessageContaining(message);
    }

    @Test
    void sizesCostTimeAndAnotherRateSqueezesTheGaps() throws IOException {
        Trace trace = read("0,1000000\n10,3000000\n");
        Service secondPerMegabyte = new Service(0, 0, 1, 1, Service.Distribution.FIXED, 0);
        Experiment experiment = new Experiment(trace, secondPerMegabyte, 1, 2, 0, 1, 1);
        assertThat(experiment.run(0.1, BatchRule.none()).get(Measure.TURNAROUND).mean())
                .isEqualTo(2);
        assertThat(experiment.run(2, BatchRule.none()).get(Measure.TURNAROUND).mean())
                .isEqualTo(2.25);
    }

    @Test
    void aLineOrARowPastItsLimitIsRefused() throws IOException {
        assertThat(read("#" + "x".repeat((1 << 20) - 1) + "\n0\n1\n").requests())
                .isEqualTo(2);
        assertThatThrownBy(() -> read("#" + "x".repeat(1 << 20) + "\n0\n1\n"))
                .hasMessageContaining("a line is over 1 MiB");
        assertThatThrownBy(() -> read("time\n0\n\"1\n" + "2\n".repeat(600_000)))
                .hasMessageContaining("line 3: the row is over 1 MiB");
    }

    private Trace read(String text) throws IOException {
        return Trace.read(Files.writeString(folder.resolve("t.csv"), text));
    }

    private static void assertClean(Trace trace) {
        assertThat(LongStream.generate(trace.times(trace.rate(), 0)).limit(trace.requests()))
                .containsExactly(0L, 1_500_000_000L, 1_234_250_000_000L);
        assertThat(trace.megabytes(0, 2, 0)).isCloseTo(0.0025, within(1e-12));
        assertThat(trace.megabytes(2, 1, 0)).isCloseTo(3, within(1e-12));
    }
}
