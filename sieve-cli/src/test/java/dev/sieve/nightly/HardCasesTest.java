package dev.sieve.nightly;

import static dev.sieve.nightly.Site.exits;
import static dev.sieve.nightly.Site.named;
import static dev.sieve.nightly.Site.total;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sieve.internal.os.Libc;
import dev.sieve.internal.store.RawPaths;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import dev.sieve.rig.SieveProcess;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Odd names, closed files, a full disk and holes. */
class HardCasesTest {
    private static final List<String> NAMES = List.of(
            "отчёт/日本語 📁.txt",
            "cafe\u0301",
            "caf\u00e9",
            "latin-\udce9",
            " two  spaces ",
            "line\nbreak",
            "-rf",
            "\u001b[31mred",
            "back\\slash",
            "a:b",
            "%41*?",
            "$(id);`id`",
            "x".repeat(255),
            "я".repeat(127) + "x");

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void namesArriveUnchangedWithBothEndsInTheCLocale() throws Exception {
        for (String name : NAMES) {
            Path file = rig.source().resolve(RawPaths.of(name));
            Files.createDirectories(file.getParent());
            Files.write(file, Rig.randomBytes(name.length(), 300_000));
        }
        Files.createSymbolicLink(rig.source().resolve("ссылка"), Path.of("отчёт"));
        Files.createDirectory(rig.inbox().resolve("bad\n\u001b"));
        rig.write("bad\n\u001b", "fails");
        Path audit = rig.root().resolve("audit");
        List<String> cron = Programs.prefix("env", "LC_ALL=C");
        SieveProcess server = Site.serve(cron, rig, "--allow-get", "--audit-log", audit);
        Site site = new Site(rig, server.port());

        Finished sent = exits(
                6,
                site.start(cron, "send", "-v", rig.source() + "/", site.at("")).finish());
        Files.delete(rig.inbox().resolve("bad\n\u001b"));
        Files.delete(rig.source().resolve("bad\n\u001b"));
        Finished got = exits(
                0,
                site.start(cron, "get", "--json", site.at(""), rig.root().resolve("got"))
                        .finish());
        String listing = site.ok("ls", "-R", site.at("")).out();
        server.process().destroy();
        String log = server.finish().err();

        assertThat(Trees.describe(rig.inbox())).isEqualTo(Trees.describe(rig.source()));
        assertThat(Trees.describe(rig.root().resolve("got"))).isEqualTo(Trees.describe(rig.source()));
        assertThat(named(got, "sent")).containsAll(NAMES);
        assertThat(List.of(sent.out(), listing))
                .allSatisfy(text -> assertThat(text).contains("line\\nbreak", "日本語", "latin-\\xe9"));
        assertThat(List.of(sent.err(), log)).allSatisfy(text -> assertThat(text).contains("bad\\n\\x1b"));
        assertThat(sent + listing + log + Files.readString(audit)).doesNotContain("\u001b");
        assertThat(Site.jsonLines(Files.readString(audit)))
                .extracting(line -> line.path("path").asText())
                .containsAll(NAMES);
    }

    @Test
    void aFewClosedFilesAmongThousandsAreNamedAndTheRestArrive() throws Exception {
        List<String> ordinary = Programs.boundByModes();
        for (int i = 0; i < 2000; i++) rig.write("d" + i % 10 + "/f" + i, "file " + i);
        Trees.chmod(rig.write("d5/unreadable", "x"), 0);
        Trees.chmod(rig.write("closed/inner", "x").getParent(), 0);
        rig.write("d7/unstorable", "x");
        Files.createDirectories(rig.inbox().resolve("d7/unstorable"));
        Site site = new Site(rig, Site.serve(ordinary, rig, "--allow-get").port());

        Finished sent = exits(
                6,
                site.start(ordinary, "send", "--json", rig.source() + "/", site.at(""))
                        .finish());

        assertThat(named(sent, "failed")).containsExactlyInAnyOrder("closed", "d5/unreadable", "d7/unstorable");
        assertThat(sent.err()).contains("d5/unreadable: permission denied", "closed: ", "d7/unstorable: ");
        assertThat(Rig.filesIn(rig.inbox())).hasSize(2000);
        for (int i = 0; i < 2000; i++)
            assertThat(rig.inbox().resolve("d" + i % 10 + "/f" + i)).hasContent("file " + i);

        Trees.chmod(rig.inbox().resolve("d3/f3"), 0);
        Finished got =
                exits(6, site.run("get", "--json", site.at("d3"), rig.root().resolve("got")));
        assertThat(named(got, "failed")).containsExactly("d3/f3");
        assertThat(named(got, "sent")).hasSize(199);
        assertThat(got.toString()).doesNotContain(rig.inbox().toString());
    }

    @Test
    void aReadOnlyFolderIsFilledNightAfterNightEvenIfItIsOfferedTwice() throws Exception {
        Site site = new Site(rig, Site.serve(Programs.boundByModes(), rig).port());
        Path first = rig.write("sealed/a", "one");
        Trees.chmod(rig.write("sealed/b", "two"), 0444);
        rig.write("between", "three");
        Trees.chmod(first.getParent(), 0555);
        Path list = Files.write(rig.root().resolve("list"), List.of("sealed/a", "between", "sealed/b"));

        exits(0, site.sendAll("--files-from", list));
        Files.writeString(first, "changed");
        assertThat(total(site.sendAll("--checksum"), "files")).isOne();

        assertThat(Trees.describe(rig.inbox())).isEqualTo(Trees.describe(rig.source()));
    }

    @Test
    void aFullDiskIsNamedAndLeavesTheOldFileAndTheServer() throws Exception {
        Site site = new Site(
                rig,
                Site.serve(Programs.smallDiskAt(rig.inbox(), "2m"), rig, "--allow-get")
                        .port());
        rig.write("a", "old");
        exits(0, site.sendAll());
        rig.write("a", Rig.randomBytes(1, 5 << 20));

        assertThat(exits(7, site.sendAll()).err()).contains("a: the receiver's disk is full");
        assertThat(site.ok("get", site.at("a"), "-").out()).isEqualTo("old");

        rig.write("a", Rig.randomBytes(2, 1_800_000));
        assertThat(total(site.sendAll(), "files"))
                .as("the failed attempt gave its space back")
                .isOne();
        for (int i = 0; i < 200; i++) rig.write("many/" + i, Rig.randomBytes(i, 4000));
        assertThat(exits(7, site.sendAll()).err()).contains("disk is full");
    }

    @ParameterizedTest
    @CsvSource({"--secure-only,1000", "--public,1000", "--checksum,1000", "--marked,1"})
    void aHugeSparseFileIsExactAndKeepsItsHoles(String flag, long gibibytes) throws Exception {
        Site site = Site.open(rig);
        Path file = rig.source().resolve("disk.img");
        long size = gibibytes << 30;
        List<Long> islands = List.of(0L, size / 3, size / 2 + 12_345);
        for (long at : islands) Trees.writeAt(file, at, Rig.randomBytes(at, 300_000));
        try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
            open.setLength(size);
        }
        assumeTrue(kibibytesUsed(file) < 2048 && Libc.load(), "holes cannot be made or found here");

        assertThat(total(site.sendAll(flag), "bytes")).isLessThan(2 << 20);
        site.ok("get", site.at("disk.img"), rig.root());

        for (Path copy : List.of(rig.inbox().resolve("disk.img"), rig.root().resolve("disk.img"))) {
            assertThat(copy).hasSize(size);
            assertThat(kibibytesUsed(copy)).isLessThan(2048);
            // What is not allocated is zeros, and these stretches take in all that is.
            for (long at : islands) assertThat(around(copy, at)).isEqualTo(around(file, at));
            assertThat(around(copy, size)).containsOnly(0);
        }
    }

    private static long kibibytesUsed(Path file) throws Exception {
        return Long.parseLong(Programs.run("du", "-k", file).split("\\s", 2)[0]);
    }

    private static byte[] around(Path file, long position) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(Math.max(0, position - (1 << 20)));
            return in.readNBytes(2 << 20);
        }
    }
}
