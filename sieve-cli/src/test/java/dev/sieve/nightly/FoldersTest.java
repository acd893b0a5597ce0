package dev.sieve.nightly;

import static dev.sieve.nightly.Site.exits;
import static dev.sieve.nightly.Site.named;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import dev.sieve.rig.SieveProcess;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What arrives of a tree, with rsync as the judge wherever we claim its meaning. */
class FoldersTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private Site site;

    @BeforeEach
    void plant() throws IOException {
        site = Site.open(rig);
        for (String name : List.of("a.txt", "b.tmp", "sub/c.txt", "sub/d.tmp", "sub/deep/e.txt", "cache/f", "#g")) {
            rig.write(name, "content of " + name);
        }
        rig.write("empty.txt", "");
        Files.createDirectories(rig.source().resolve("hollow/inner"));
        Files.createSymbolicLink(rig.source().resolve("sub/up"), Path.of("../a.txt"));
        Files.createSymbolicLink(rig.source().resolve("dangling"), Path.of("nowhere"));
        Files.createSymbolicLink(rig.source().resolve("shortcut"), Path.of("sub"));
        Trees.chmod(rig.source().resolve("a.txt"), 0751);
        Trees.chmod(rig.source().resolve("sub/deep"), 0750);
        long seconds = 1_000_000_000;
        Files.setLastModifiedTime(rig.source(), FileTime.fromMillis(1000));
        for (String name : Trees.names(rig.source())) {
            Path path = rig.source().resolve(name);
            if (!Files.isSymbolicLink(path))
                Files.setLastModifiedTime(path, FileTime.from(Instant.ofEpochSecond(seconds++, 123_456_789)));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            source           | out  |
            source/          | out  |
            source/.         | out/ |
            source/a.txt     | out  |
            source/a.txt     | out/ |
            source/shortcut/ | out  |
            source/shortcut  | out/ |
            source/hollow    | out  |
            source/          | out  | --exclude=*.tmp --exclude=cache/
            source/          | out  | --exclude=/sub/deep --exclude=up
            source           | out  | --exclude=/source/sub/* --exclude=/cache
            """)
    void bothDirectionsGiveWhatRsyncGives(String source, String destination, String flags) throws Exception {
        List<String> more = flags == null ? List.of() : List.of(flags.split(" "));
        Path expected = Files.createDirectory(rig.root().resolve("expected"));
        Programs.run(with(more, "rsync", "-a", rig.root() + "/" + source, expected + "/" + destination));

        site.ok(with(more, "send", rig.root() + "/" + source, site.at(destination)));
        assertSameTree(rig.inbox(), expected);

        if (source.endsWith("shortcut/")) return; // A server follows no link, even when asked to.
        Files.move(rig.source(), rig.inbox().resolve("source"));
        Path got = Files.createDirectory(rig.root().resolve("got"));
        site.ok(with(more, "get", site.at(source), got + "/" + destination));
        assertSameTree(got, expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a.txt sub/deep/e.txt #g ./b.tmp /cache/f | -a
            sub hollow                               | -a
            sub/                                     | -a
            sub hollow                               | -ar
            sub/deep/e.txt sub/c.txt sub/deep sub    | -a
            sub/c.txt a.txt sub/d.tmp sub/c.txt      | -a
            . sub/deep/e.txt                         | -a
            """)
    void aListOfNamesBringsWhatItBringsInRsync(String names, String flags) throws Exception {
        String list = "--files-from=" + Files.write(rig.root().resolve("list"), List.of(names.split(" ")));
        Path expected = rig.root().resolve("expected");
        Programs.run("rsync", flags, list, rig.source(), expected);

        site.ok("send", flags, list, rig.source(), site.at("out"));
        assertThat(Trees.describe(rig.inbox().resolve("out"))).isEqualTo(Trees.describe(expected));

        site.ok("send", rig.source(), site.at(""));
        site.ok("get", flags, list, site.at("source"), rig.root().resolve("got"));
        assertThat(Trees.describe(rig.root().resolve("got"))).isEqualTo(Trees.describe(expected));
    }

    @Test
    void aListMayComeFromAPipeWithNuls() throws Exception {
        rig.write("two\nlines", "x");
        SieveProcess client = site.start(List.of(), "send", "--files-from=-", "--from0", rig.source(), site.at(""));
        try (OutputStream pipe = client.process().getOutputStream()) {
            pipe.write("two\nlines\0#g\0".getBytes(UTF_8));
        }

        exits(0, client.finish());
        assertThat(Rig.filesIn(rig.inbox())).containsExactly("#g", "two\nlines");
    }

    @Test
    void aBlankLineInAListIsPassedOverAndAStraySpaceIsNamed() throws Exception {
        Path list = Files.write(rig.root().resolve("list"), List.of("a.txt", "  ", "b.tmp "));

        assertThat(exits(6, site.sendAll("--files-from", list)).err())
                .contains("b.tmp : ", "the space")
                .hasLineCount(1);
        assertThat(Rig.filesIn(rig.inbox())).containsExactly("a.txt");
    }

    @Test
    void aDryRunNamesWhatWouldGoAndChangesNothing() throws Exception {
        site.ok("send", rig.source().resolve("a.txt"), site.at(""));
        List<String> served = Trees.describe(rig.inbox());
        List<String> sources = Trees.describe(rig.source());

        Finished dry = exits(0, site.sendAll("--dry-run", "--remove-source-files"));
        site.ok("send", "-n", rig.source(), site.at("new/folder/"));
        site.ok("get", "-n", site.at(""), rig.root() + "/got/");

        assertThat(Trees.describe(rig.inbox())).isEqualTo(served);
        assertThat(Trees.describe(rig.source())).isEqualTo(sources);
        assertThat(rig.root().resolve("got")).doesNotExist();
        assertThat(named(dry, "sent")).isNotEmpty().containsExactlyInAnyOrderElementsOf(named(site.sendAll(), "sent"));
    }

    @Test
    void pipesAndLinksThatLeadOutAreReportedAsSkipped() throws Exception {
        Path outside = Files.writeString(rig.root().resolve("outside"), "private");
        Programs.run("mkfifo", rig.source().resolve("pipe"));
        Files.createSymbolicLink(rig.source().resolve("absolute"), outside);
        Files.createSymbolicLink(rig.source().resolve("climbing"), Path.of("../outside"));

        Finished sent = exits(0, site.sendAll());

        assertThat(named(sent, "skipped")).containsExactlyInAnyOrder("pipe", "absolute", "climbing");
        assertThat(sent.err()).contains("pipe: skipped", "absolute: skipped");
        assertThat(Rig.filesIn(rig.inbox())).doesNotContain("pipe", "absolute", "climbing");

        exits(0, Site.open(rig, server -> server.unsafeLinks(true)).sendAll());
        assertThat(Files.readSymbolicLink(rig.inbox().resolve("absolute"))).isEqualTo(outside);
    }

    @Test
    void neitherAFolderNorAPipeIsReplacedByAFile() throws Exception {
        Programs.run("mkfifo", rig.inbox().resolve("a.txt"));
        Files.createDirectory(rig.inbox().resolve("b.tmp"));

        assertThat(named(exits(6, site.sendAll()), "failed")).containsExactly("a.txt", "b.tmp");
        assertThat(Files.isRegularFile(rig.inbox().resolve("a.txt"))).isFalse();
    }

    @Test
    void twoSourcesOfOneNameDoNotSilentlyReplaceEachOther() throws Exception {
        Path first = rig.write("one/same", "first");
        Path second = rig.write("two/same", "second");

        assertThat(exits(6, site.run("send", "--remove-source-files", first, second, site.at("")))
                        .err())
                .contains("same name");
        assertThat(first).hasContent("first");
        assertThat(rig.inbox().resolve("same")).hasContent("second");
    }

    @Test
    void namesWithOneHashAreNoRivals() throws Exception {
        exits(0, site.run("send", rig.write("Aa", "first"), rig.write("BB", "second"), site.at("")));
        assertThat(rig.inbox().resolve("Aa")).hasContent("first");
    }

    @Test
    void everyMissingNameOfALongListIsReported() throws Exception {
        Path list = rig.write(
                "list", IntStream.range(0, 1500).mapToObj(i -> i + "\n").collect(Collectors.joining()));
        assertThat(named(
                        exits(6, site.run("send", "--json", "--files-from", list, rig.source(), site.at(""))),
                        "failed"))
                .hasSize(1500);
    }

    /** The time of a destination that was made only to hold something is that of the run. */
    private static void assertSameTree(Path actual, Path expected) throws IOException {
        assertThat(Trees.names(actual.resolve("out"))).isEqualTo(Trees.names(expected.resolve("out")));
        assertThat(Trees.describe(actual.resolve("out"))).isEqualTo(Trees.describe(expected.resolve("out")));
        if (!Files.isDirectory(expected.resolve("out")))
            Trees.assertSame(actual.resolve("out"), expected.resolve("out"));
    }

    private static Object[] with(List<String> flags, Object... words) {
        return Stream.concat(Stream.of(words), flags.stream()).toArray();
    }
}
