package dev.sieve.nightly;

import static dev.sieve.nightly.Site.exits;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sieve.cli.Cli;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import dev.sieve.rig.SieveProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A source and a destination that are, or lie in, the same folder. */
class OverlapTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private Site site;

    @BeforeEach
    void serve() throws IOException {
        site = Site.open(rig);
        Files.createDirectories(rig.inbox().resolve("a/a"));
        Files.writeString(rig.inbox().resolve("a/x"), "outer");
        Files.writeString(rig.inbox().resolve("a/a/x"), "the inner one");
    }

    @ParameterizedTest
    @CsvSource({
        "a/, a/, false",
        "a, '', false",
        "a, a/, false",
        "a/x, a/, false",
        "a/x, a/x, false",
        "a/, a/, true",
        "a, '', true",
        "a/x, a/, true"
    })
    void movingSomethingOntoItselfIsRefused(String source, String destination, boolean secondMount) throws Exception {
        exits(4, site.run("send", "--remove-source-files", view(secondMount) + "/" + source, site.at(destination)));

        assertUntouched();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSourceInsideTheDestinationIsNotOverwritten(boolean secondMount) throws Exception {
        exits(6, site.run("send", "--remove-source-files", view(secondMount) + "/a/", site.at("")));

        assertThat(Rig.filesIn(rig.inbox())).containsExactly("a/a/x", "x");
        assertThat(rig.inbox().resolve("x")).hasContent("outer");
    }

    @Test
    void aDestinationInsideTheSourceIsNotCopiedIntoItself() throws Exception {
        Files.createDirectory(rig.inbox().resolve("copy"));
        for (int run = 0; run < 2; run++) {
            assertThat(exits(6, site.run("send", rig.inbox() + "/", site.at("copy/")))
                            .err())
                    .contains("copy: it is in the destination");
        }
        site.ok("send", "--exclude=/copy", rig.inbox() + "/", site.at("copy/"));

        assertThat(Rig.filesIn(rig.inbox())).containsExactly("a/a/x", "a/x", "copy/a/a/x", "copy/a/x");
    }

    @Test
    void throughASecondMountAWatcherStopsCopyingItsOwnCopies() throws Exception {
        SieveProcess watcher = site.start(
                List.of(), "watch", "--settle=20ms", "--rescan=100ms", view(true) + "/a/a", site.at("a/a/c/"));

        Rig.await("it is refused", () -> watcher.errorsSoFar().contains("c/c/c/x: it is in the destination"));

        assertThat(rig.inbox().resolve("a/a/c/c/c/c")).doesNotExist();
    }

    @Test
    void aGetIsHeldToTheSameRules() throws Exception {
        exits(4, site.run("get", site.at("a/"), rig.inbox().resolve("a")));
        assertUntouched();

        exits(6, site.run("get", site.at(""), Files.createDirectory(rig.inbox().resolve("copy"))));
        assertThat(Rig.filesIn(rig.inbox())).containsExactly("a/a/x", "a/x", "copy/a/a/x", "copy/a/x");
    }

    @Test
    void aWatcherOfTheServedFolderStops() throws Exception {
        exits(4, site.run("watch", "--settle=20ms", "--remove-source-files", rig.inbox(), site.at("")));

        assertUntouched();
    }

    @Test
    void aHardLinkIsAnUnchangedCopyButAllowsNoRemoval() throws Exception {
        Path link = Files.createLink(rig.source().resolve("x"), rig.inbox().resolve("a/x"));

        assertThat(Site.total(site.run("send", "--json", link, site.at("a/")), "unchanged"))
                .isOne();
        exits(4, site.run("send", "--remove-source-files", link, site.at("a/")));

        assertThat(link).hasContent("outer");
    }

    @Test
    void aFileIsNotReplacedByItsStrippedSelf() throws Exception {
        Path file = Files.writeString(rig.inbox().resolve("tagged"), "a <$S>b<$E>");

        exits(4, site.run("send", "--marked", "--strip-tags", file, site.at("")));

        assertThat(file).hasContent("a <$S>b<$E>");
    }

    @Test
    void aMoveBetweenTwoServedFoldersWorksAndLeavesNoProbe() throws Exception {
        Files.createFile(rig.inbox().resolve("a/a/.sieve-ffffffffffffffff7fffff0000000001.temp"));

        site.ok("send", "--remove-source-files", rig.inbox() + "/a/", site.at("b/"));

        assertThat(Rig.filesIn(rig.inbox())).containsExactly("b/a/x", "b/x");
    }

    @Test
    void aMoveFreesADiskThatHasNoRoomForAProbe() throws Exception {
        Path full = fullDisk();

        site.ok("send", "--remove-source-files", full + "/", site.at("b/"));

        assertThat(full).isEmptyDirectory();
        assertThat(rig.inbox().resolve("b/f")).hasContent("only copy");
    }

    @Test
    void aFullDiskThatIsMovedOntoASecondMountOfItselfLosesNothing() throws Exception {
        Path full = fullDisk();
        mountAgain(full, rig.inbox().resolve("b"));

        Finished sent = site.ok("send", "--remove-source-files", full + "/", site.at("b/"));

        assertThat(full.resolve("f")).hasContent("only copy");
        assertThat(sent.err()).contains("the source stays");
    }

    private Path fullDisk() throws Exception {
        Path full = Files.createDirectory(rig.root().resolve("full"));
        assumeTrue(
                succeeds("mount", "-t", "tmpfs", "-o", "nr_inodes=2", "tmpfs", full.toString()),
                "it needs the right to mount");
        rig.own(() -> succeeds("umount", "-l", full.toString()));
        Files.writeString(full.resolve("f"), "only copy");
        assertThatThrownBy(() -> Files.createFile(full.resolve("g"))).isInstanceOf(IOException.class);
        return full;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theVaultDoesNotWriteOntoItsInput(boolean secondMount) throws Exception {
        Path input = rig.inbox().resolve("a/x");
        Object[] line = {
            "vault",
            "encrypt",
            "--passphrase-file",
            rig.write("phrase", "a long enough phrase"),
            input,
            "-o",
            secondMount ? view(true).resolve("a/x") : "-"
        };
        List<String> appending = List.of("sh", "-c", "exec \"$@\" >>\"$0\"", input.toString());

        exits(
                2,
                secondMount
                        ? Cli.run(rig, line)
                        : SieveProcess.under(appending, rig, line).finish());

        assertThat(input).hasContent("outer");
    }

    private void assertUntouched() throws IOException {
        assertThat(Rig.filesIn(rig.inbox())).containsExactly("a/a/x", "a/x");
        assertThat(rig.inbox().resolve("a/x")).hasContent("outer");
    }

    /** Returns the served folder, or a mount of it with other devices and inodes. */
    private Path view(boolean secondMount) throws Exception {
        return secondMount ? mountAgain(rig.inbox(), rig.root().resolve("mount")) : rig.inbox();
    }

    private Path mountAgain(Path folder, Path mount) throws Exception {
        Files.createDirectory(mount);
        assumeTrue(
                succeeds("bindfs", "--no-allow-other", folder.toString(), mount.toString()),
                "it needs bindfs and FUSE");
        rig.own(() -> succeeds("fusermount", "-uz", mount.toString()));
        return mount;
    }

    private static boolean succeeds(String... command) throws InterruptedException {
        try {
            return new ProcessBuilder(command).start().waitFor() == 0;
        } catch (IOException notInstalled) {
            return false;
        }
    }
}
