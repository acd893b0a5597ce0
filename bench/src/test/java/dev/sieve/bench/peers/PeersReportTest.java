package dev.sieve.bench.peers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.bench.process.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PeersReportTest {
    @TempDir
    Path folder;

    @Test
    void aRatioComesFromTheNewestPartInWhichBothToolsRan() throws IOException {
        write("2026-01-01T00:00:00Z", Map.of(Tool.SIEVE_MARKED, List.of(9.0, 1.0), Tool.SCP, List.of(9.0, 1.0)));
        write(
                "2026-01-02T00:00:00Z",
                Map.of(
                        Tool.SIEVE_MARKED, List.of(50.0, 1.0, 2.0, 4.0),
                        Tool.SIEVE_SECURE, List.of(50.0, 2.0, 2.0, 2.0),
                        Tool.RSYNC_DAEMON, List.of(50.0, 1.0, 1.0, 1.0),
                        Tool.SCP, List.of(50.0, 8.0, 7.0, 6.0)));
        write("2026-01-03T00:00:00Z", Map.of(Tool.SCP, List.of(9.0, 10.0), Tool.RSYNC_DAEMON, List.of(9.0, 1.0)));

        assertThat(new PeersReport(Part.readAll(folder)).write(Files.createDirectory(folder.resolve("report"))))
                .contains("| sieve-marked | scp | 3 | 3.5 | 1.5 | 8 |  |  |")
                .contains("| sieve-secure | rsync-daemon | 3 | 0.5 | 0.5 | 0.5 | 1 | no |")
                .contains("| sieve-marked | sieve-secure | 3 | 1 | 0.5 | 2 | 0.9 | yes |")
                .contains("| sieve-marked | 3 | 2 | 1 | 4 | 1000 | 0.5 | 1.5 | 1.02 | 2.05 |")
                .contains("| scp | 1 | 10 |")
                .doesNotContain("| sieve-marked | rsync-daemon | 1 |");
    }

    /** Each tool's first time is its warm-up. */
    private void write(String started, Map<Tool, List<Double>> seconds) throws IOException {
        List<Copy> copies = new ArrayList<>();
        seconds.forEach((tool, times) -> {
            for (int i = 0; i < times.size(); i++)
                copies.add(new Copy(tool, i == 0, times.get(i), 1, 3, 1000, 2000, 0));
        });
        new Part(Workload.LARGE, Target.TMPFS, 2_000_000_000L, started, List.of(), copies).write(folder);
    }
}
