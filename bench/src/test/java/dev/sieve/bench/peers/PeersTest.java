package dev.sieve.bench.peers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sieve.bench.Trials;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs every tool once on tiny files, against its real server. */
class PeersTest {
    @TempDir
    Path folder;

    private Path launcher;

    @BeforeEach
    void writeLauncher() throws IOException {
        assumeTrue(Files.exists(Path.of("/proc/net/tcp")), "needs Linux");
        Trials.assumeInstalled("time");
        launcher = Trials.launcher(folder);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = "SIEVE.*")
    void anotherProgramMakesAnExactCopy(Tool tool) throws IOException {
        assumeTrue(tool.missing().isEmpty(), "needs " + tool.missing());
        try (Site site = new Site(folder, launcher)) {
            Path source = folder.resolve(Workload.NAME);
            (Workload.SMALL.tools().contains(tool) ? Workload.SMALL : Workload.ONE).generate(source, 1, 3);
            Copy copy = Copy.measure(site, tool, source, true);
            assertThat(site.inbox().resolve(Workload.NAME)).exists();
            assertThat(List.of(copy.clientKibibytes(), copy.serverKibibytes())).allMatch(peak -> peak > 100);
        }
    }

    @Test
    void aWrongOrMissingCopyFailsTheRun() throws IOException {
        try (Site site = new Site(folder, launcher)) {
            Path source = Files.writeString(folder.resolve(Workload.NAME), "right");
            assertThatThrownBy(() -> site.verify(source)).hasMessageContaining("ended with 2");
            Files.writeString(site.inbox().resolve(Workload.NAME), "wrong");
            assertThatThrownBy(() -> site.verify(source)).hasMessageContaining("ended with 1");
        }
    }

    @Test
    void theCommandReportsAPart() throws IOException {
        run("peers", "--workloads=dense", "--tools=sieve-marked", "--targets=disk", "--rounds=1");
        JsonNode rows = Trials.rows(folder.resolve("peers/times.json"));
        assertThat(rows.findValuesAsText("tool")).containsExactly("sieve-marked");
        assertThat(rows.get(0).get("rounds").asInt()).isEqualTo(1);
        assertThat(rows.get(0).get("client CPU s/GB").asDouble()).isPositive();
        assertThat(rows.get(0).get("server CPU s/GB").asDouble()).isPositive();
        assertThat(folder.resolve("peers/times.md")).content().contains("sieve-marked negotiated TLS_");
    }

    @Test
    void anotherBuildTakesTurnsOnUnchangedFiles() throws IOException {
        run(
                "peers",
                "--workloads=unchanged",
                "--unchanged-files=3",
                "--tools=sieve-secure,sieve-secure-baseline",
                "--targets=tmpfs",
                "--rounds=1",
                "--baseline=" + launcher);
        assertThat(Trials.rows(folder.resolve("peers/ratios.json")).findValuesAsText("against"))
                .containsExactly("sieve-secure-baseline");
    }

    /** Only a lower bound on the time, which no load can break: 2 MB at 40 Mbit/s, and two round trips. */
    @Test
    void toolsCrossALongLink() throws IOException {
        Trials.assumeInstalled("ip", "socat", "rsync", "sqlite3");
        assumeTrue(
                Files.isWritable(Path.of("/dev/net/tun"))
                        && Files.getAttribute(folder, "unix:uid").equals(0),
                "needs root and /dev/net/tun");
        run("link", "--points=50:40", "--tools=sieve-get,tcp", "--rounds=1");
        JsonNode rows = Trials.rows(folder.resolve("link/link.json"));
        assertThat(rows.findValuesAsText("tool")).containsExactly("tcp", "sieve-get");
        assertThat(rows.findValues("median s")).allMatch(seconds -> seconds.asDouble() > 0.49);
        assertThat(rows.findValues("server peak MB")).allMatch(peak -> peak.asDouble() > 0.1);

        run("night", "--tools=rsync-daemon", "--rounds=1");

        assertThat(Trials.rows(folder.resolve("night/night.json"))
                        .get(0)
                        .get("MB on the wire")
                        .asDouble())
                .isBetween(0.02, 1.0);
    }

    @Test
    void withoutAesInstructionsTlsChoosesChaCha() throws IOException {
        assumeTrue(System.getProperty("os.arch").equals("amd64"), "the instructions can be hidden only on x86");
        try (Site site = new Site(folder, launcher)) {
            assertThat(site.cipherSuite(Tool.SIEVE_SECURE_NOAES)).isEqualTo("TLS_CHACHA20_POLY1305_SHA256");
        }
    }

    @Test
    void memoryIsReportedForBothEnds() throws IOException {
        run("memory");
        JsonNode row = Trials.rows(folder.resolve("memory/memory.json")).get(0);
        assertThat(row.get("clear %").asDouble()).isEqualTo(90);
        assertThat(row.get("client peak MB").asDouble()).isGreaterThan(10);
        assertThat(row.get("server peak MB").asDouble()).isGreaterThan(10);
    }

    private void run(String... words) {
        List<String> arguments = new ArrayList<>(List.of(words));
        arguments.addAll(List.of("--megabytes=2", "--sieve=" + launcher));
        arguments.addAll(List.of("--disk=" + folder, "--tmpfs=" + folder));
        Trials.run(folder, arguments);
    }
}
