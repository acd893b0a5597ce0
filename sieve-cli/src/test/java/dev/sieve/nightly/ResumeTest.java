package dev.sieve.nightly;

import static dev.sieve.nightly.Site.exits;
import static dev.sieve.nightly.Site.total;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.rig.Finished;
import dev.sieve.rig.Relay;
import dev.sieve.rig.Rig;
import dev.sieve.rig.SieveProcess;
import dev.sieve.server.SieveServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A transfer is stopped in the middle, in every way, and the next one sends only what is missing. */
class ResumeTest {
    private static final int MIB = 1 << 20;
    private static final int SIZE = 6 * MIB;
    private static final int HELD = 3 * MIB;
    private static final int PASSED = 5 * MIB;

    @RegisterExtension
    final Rig rig = new Rig();

    private Path file;
    private Path copy;

    @BeforeEach
    void write() throws IOException {
        file = rig.write("big", Rig.randomBytes(1, SIZE));
        copy = rig.inbox().resolve("big");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--secure-only", "--public"})
    void afterACutLine(String marking) throws Exception {
        Files.writeString(copy, "old");
        cutSend(marking);

        assertThat(copy).hasContent("old");
        assertResumes(marking);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aChangeThatKeepsSizeAndTimeStillGivesAnExactCopy(boolean inSource) throws Exception {
        Path partial = cutSend("--secure-only");
        Trees.flip(inSource ? file : partial, 2 * MIB + 5);

        assertThat(total(Site.open(rig).sendAll(), "bytes")).isEqualTo(SIZE - 2 * MIB);
        Trees.assertSame(copy, file);
    }

    @Test
    void aSourceThatIsNowShorterThanThePartialCopyArrivesExact() throws Exception {
        cutSend("--secure-only");
        rig.write("big", Arrays.copyOf(Files.readAllBytes(file), MIB + 7));

        assertThat(total(Site.open(rig).sendAll(), "bytes")).isEqualTo(7);
        Trees.assertSame(copy, file);
    }

    @Test
    void whileTheServerStillWaitsForTheLostClient() throws Exception {
        Site site = Site.open(rig);
        Gate gate = rig.own(new Gate(site, true, PASSED));
        Future<Finished> lost =
                Background.start(() -> site.through(gate.relay()).sendAll());
        Trees.awaitPartial(rig.inbox(), HELD);

        assertThat(total(site.sendAll(), "bytes")).isLessThanOrEqualTo(SIZE - HELD);
        Trees.assertSame(copy, file);
        gate.cut();
        exits(3, lost.get());
        Rig.await(
                "the stale partial file goes", () -> Trees.partials(rig.inbox()).isEmpty());
    }

    @Test
    void retriesCarryOnByThemselves() throws Exception {
        Site site = Site.open(rig);
        Gate gate = rig.own(new Gate(site, true, PASSED));
        Future<Finished> sending =
                Background.start(() -> site.through(gate.relay()).sendAll("--retries", 3));
        Trees.awaitPartial(rig.inbox(), HELD);
        gate.cut();

        assertThat(total(sending.get(), "files")).isOne();
        assertThat(sending.get().err()).contains("retry 1 of 3");
        assertThat(Site.jsonLines(sending.get().out()).get(0).required("bytes").asLong())
                .isLessThanOrEqualTo(SIZE - HELD);
        Trees.assertSame(copy, file);
    }

    @Test
    void retriesBackOffAndEnd() throws Exception {
        Site site = Site.open(rig);
        Relay dead = rig.own(new Relay(site.port(), (flow, from, to) -> {}));

        assertThat(exits(3, site.through(dead).sendAll("--retries", 2)).err())
                .containsPattern("retry 1 of 2 in 0\\.[45] s")
                .containsPattern("retry 2 of 2 in (0\\.[89]|1\\.0) s")
                .hasLineCount(3);
    }

    @Test
    void aGetResumesToo() throws Exception {
        Site site = Site.open(rig);
        Files.copy(file, copy);
        Path local = Files.createDirectory(rig.root().resolve("local"));
        Gate gate = rig.own(new Gate(site, false, PASSED));
        Future<Finished> getting = Background.start(
                () -> site.run("get", site.through(gate.relay()).at("big"), local));
        Trees.awaitPartial(local, HELD);
        gate.cut();
        exits(3, getting.get());

        assertThat(total(site.run("get", "--json", site.at("big"), local), "bytes"))
                .isLessThanOrEqualTo(SIZE - HELD);
        Trees.assertSame(local.resolve("big"), file);
        assertThat(Rig.filesIn(local)).containsExactly("big");
    }

    @Test
    void onASlowLineSmallFilesAreStoredLongBeforeTheEnd() throws Exception {
        Files.delete(file);
        for (int i = 100; i < 400; i++) rig.write("f" + i, Rig.randomBytes(i, 10_000));
        Site site = Site.open(rig);
        Gate gate = rig.own(new Gate(site, true, 2_000_000));
        Future<Finished> sending =
                Background.start(() -> site.through(gate.relay()).sendAll("--bwlimit", "500K"));

        Rig.await("the first file is stored", () -> Files.exists(rig.inbox().resolve("f100")));
        gate.cut();
        sending.get();

        assertThat(total(site.sendAll(), "skipped")).isPositive();
    }

    @ParameterizedTest
    @CsvSource({"KILL,137", "INT,130", "TERM,143"})
    void afterASignalToTheClient(String signal, int exitCode) throws Exception {
        Site site = Site.open(rig);
        Gate gate = rig.own(new Gate(site, true, PASSED));
        // A shell's background job inherits a deaf ear for SIGINT.
        SieveProcess client = site.start(
                Programs.prefix("env", "--default-signal=INT"),
                "send",
                file,
                site.through(gate.relay()).at(""));
        Trees.awaitPartial(rig.inbox(), HELD);

        Programs.run("sh", "-c", "kill -" + signal + " " + client.process().pid());

        assertThat(exits(exitCode, client.finish()).err()).doesNotContain("Exception");
        gate.cut();
        assertThat(copy).doesNotExist();
        assertResumes("--secure-only");
    }

    @ParameterizedTest
    @CsvSource({"KILL,137", "TERM,143"})
    void afterASignalToTheServer(String signal, int exitCode) throws Exception {
        SieveProcess server = Site.serve(List.of(), rig, "--grace", "0");
        Site site = new Site(rig, server.port());
        Gate gate = rig.own(new Gate(site, true, PASSED));
        Future<Finished> sending =
                Background.start(() -> site.through(gate.relay()).sendAll());
        Trees.awaitPartial(rig.inbox(), HELD);

        Programs.run("sh", "-c", "kill -" + signal + " " + server.process().pid());

        assertThat(exits(exitCode, server.finish()).err()).doesNotContain("Exception");
        exits(3, sending.get());
        assertThat(copy).doesNotExist();
        assertResumes("--secure-only");
    }

    @Test
    void abandonedPartialFilesAreSweptAndNothingElseIs() throws Exception {
        Path partial = cutSend("--secure-only");
        Path deep = Files.createDirectory(rig.inbox().resolve("deep"));
        Path old = age(Files.copy(partial, deep.resolve(partial.getFileName())));
        Path lookalike = age(Files.writeString(deep.resolve(".sieve-settings-for-the-nightly-job-00001.part"), "mine"));

        Site site = Site.open(rig);
        Rig.await("the server sweeps", () -> !Files.exists(old));
        assertThat(partial).exists();

        Path local = Files.createDirectories(rig.root().resolve("local/deep"));
        age(Files.copy(partial, local.resolve(partial.getFileName())));
        site.ok("get", site.at(""), local.getParent());
        assertThat(Rig.filesIn(local.getParent())).containsExactly("deep/" + lookalike.getFileName());
    }

    private static Path age(Path path) throws IOException {
        return Files.setLastModifiedTime(path, FileTime.from(Instant.now().minus(Duration.ofDays(8))));
    }

    /** Returns the partial file, which no server holds any longer. */
    private Path cutSend(String marking) throws Exception {
        try (SieveServer server = rig.serve(same -> same)) {
            Site site = new Site(rig, server.address().getPort());
            Gate gate = rig.own(new Gate(site, true, PASSED));
            Future<Finished> sending =
                    Background.start(() -> site.through(gate.relay()).sendAll(marking));
            Path partial = Trees.awaitPartial(rig.inbox(), HELD);
            gate.cut();
            exits(3, sending.get());
            return partial;
        }
    }

    private void assertResumes(String marking) throws Exception {
        assertThat(total(Site.open(rig).sendAll(marking), "bytes")).isBetween(1L, (long) SIZE - HELD);
        Trees.assertSame(copy, file);
        Rig.await("no partial file is left", () -> Trees.partials(rig.inbox()).isEmpty());
    }
}
