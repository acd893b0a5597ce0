package dev.sieve.nightly;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.OnExists;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import dev.sieve.server.AuditLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a mirror deletes, and what it must not. */
class MirrorTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void aServerThatDoesNotAllowDeletingRefusesBeforeAnythingChanges() throws Exception {
        Site site = Site.open(rig);
        rig.write("new", "1");
        stored("old");

        assertThat(Site.exits(4, site.sendAll("--delete")).err()).contains("--allow-delete");
        Site.exits(4, site.run("rm", site.at("old")));

        assertThat(Trees.names(rig.inbox())).containsExactly("old");
    }

    @Test
    void aDryRunListsWhatTheRealRunDeletesAndTheAuditLogHasEach() throws Exception {
        Path log = rig.root().resolve("audit");
        AuditLog audit = rig.own(AuditLog.open(log, warning -> {}));
        Site site = Site.open(rig, server -> server.allowDelete(true).listener(audit));
        rig.write("was-file/a", "1");
        rig.write("was-folder", "2");
        stored("was-file", "gone/a", "spared/a.tmp", "spared/b");
        for (int i = 0; i < 700; i++) stored("was-folder/" + i);
        List<String> before = Trees.describe(rig.inbox());

        List<String> pretended = deleted(site.sendAll("--delete", "--exclude=*.tmp", "--dry-run"));
        assertThat(Trees.describe(rig.inbox())).isEqualTo(before);
        Finished real = site.sendAll("--delete", "--exclude=*.tmp");

        assertThat(deleted(real)).hasSize(705).containsExactlyInAnyOrderElementsOf(pretended);
        assertThat(Site.total(real, "deleted")).isEqualTo(705);
        assertThat(deleted(Files.readString(log))).isEqualTo(deleted(real));
        assertThat(Trees.names(rig.inbox()))
                .containsExactly("spared", "spared/a.tmp", "was-file", "was-file/a", "was-folder");
    }

    @Test
    void nothingIsDeletedBelowASourceThatIsMissing() throws Exception {
        Site site = deleting();
        rig.write("a", "1");
        stored("missing/x", "extra");
        Path missing = rig.root().resolve("missing");

        Site.exits(6, site.run("send", "--delete", rig.source() + "/", missing + "/", site.at("")));
        assertThat(Trees.names(rig.inbox())).contains("extra", "missing/x");
        Site.exits(6, site.run("send", "--delete", rig.source() + "/", missing, site.at("")));
        assertThat(Trees.names(rig.inbox())).containsExactly("a", "missing", "missing/x");
        Site.exits(6, site.run("get", "--delete", site.at("nothing/"), rig.source() + "/"));
        assertThat(Trees.names(rig.source())).containsExactly("a");
    }

    @Test
    void nothingIsDeletedBelowAFolderThatCannotBeRead() throws Exception {
        Site site = deleting();
        for (String folder : List.of("closed", "names-only", "open")) rig.write(folder + "/a", "1");
        Site.exits(0, site.sendAll());
        stored("closed/extra", "open/extra");
        Trees.chmod(rig.source().resolve("closed"), 0);
        Trees.chmod(rig.source().resolve("names-only"), 0400);

        Site.exits(
                6,
                site.start(Programs.boundByModes(), "send", "--delete", rig.source() + "/", site.at(""))
                        .finish());

        for (Path top : List.of(rig.source(), rig.inbox())) {
            for (String folder : List.of("closed", "names-only")) Trees.chmod(top.resolve(folder), 0700);
        }
        assertThat(Trees.names(rig.inbox()))
                .contains("closed/a", "closed/extra", "names-only/a")
                .doesNotContain("open/extra");
    }

    @Test
    void aSourceInsideTheDestinationAndTheMarkerStay() throws Exception {
        stored("marker", "above/source/a", "above/extra");
        Site site = Site.open(rig, server -> server.allowDelete(true).requireMarker("marker"));

        site.ok("send", "--delete", rig.inbox().resolve("above/source") + "/", site.at(""));
        Site.exits(6, site.run("rm", site.at("marker")));

        assertThat(Trees.names(rig.inbox())).containsExactly("a", "above", "above/source", "above/source/a", "marker");
    }

    @Test
    void theLimitStopsDeletionsAndFailsTheRun() throws Exception {
        Site site = deleting();
        rig.write("new", "1");
        stored("a", "b", "c");

        assertThat(Site.exits(6, site.sendAll("--delete", "--max-delete=1")).err())
                .contains("2 more", "--max-delete");

        assertThat(Trees.names(rig.inbox())).containsExactly("b", "c", "new");
    }

    @Test
    void aServerThatKeepsVersionsKeepsWhatIsDeleted() throws Exception {
        Site site = Site.open(rig, server -> server.allowDelete(true).onExists(OnExists.VERSION));
        rig.write("was-folder", "1");
        stored("a", "gone/b", "was-folder/c");

        assertThat(deleted(site.sendAll("--delete"))).containsExactlyInAnyOrder("a", "gone/b", "was-folder");
        assertThat(deleted(site.sendAll("--delete"))).isEmpty();
        Site.exits(6, site.run("rm", site.at("a.~1~")));

        assertThat(Trees.names(rig.inbox()))
                .containsExactly("a.~1~", "gone", "gone/b.~1~", "was-folder", "was-folder.~1~", "was-folder.~1~/c");
    }

    @Test
    void rmRemovesAFullFolderOnlyRecursivelyAndFollowsNoLink() throws Exception {
        Site site = deleting();
        Path outside = rig.write("outside", "1");
        stored("file", "folder/a", "folder/.sieve-" + "0".repeat(32) + ".part", "other");
        Files.createSymbolicLink(rig.inbox().resolve("folder/link"), rig.source());

        assertThat(Site.exits(6, site.run("rm", site.at("folder"))).err()).contains("add --recursive");
        Site.exits(6, site.run("rm", site.at("folder/link/outside")));
        Site.exits(6, site.run("rm", site.at("nothing")));
        Site.exits(4, site.run("rm", "-r", site.at("")));
        assertThat(deleted(site.run("rm", "-r", "--json", site.at("folder"), site.at("file"))))
                .containsExactly("folder/a", "folder/link", "folder", "file");

        assertThat(Trees.names(rig.inbox())).containsExactly("other");
        assertThat(outside).exists();
    }

    @Test
    void flagsThatWouldLoseFilesTogetherAreRefused() throws Exception {
        Site site = deleting();
        Site.exits(2, site.sendAll("--delete", "--remove-source-files"));
        Site.exits(2, site.sendAll("--delete", "--files-from", rig.write("list", "list")));
    }

    @Test
    void aNewerFileStaysUnderUpdateAndSoDoesItsSource() throws Exception {
        Site site = Site.open(rig);
        Path source = Files.setLastModifiedTime(rig.write("a", "older"), FileTime.fromMillis(1000));
        stored("a");

        Site.exits(0, site.sendAll("--update", "--strict", "--remove-source-files"));

        assertThat(source).exists();
        assertThat(rig.inbox().resolve("a")).hasContent("a");
    }

    @Test
    void aStraySpaceInAFileOfPatternsIsAnErrorAndOneInBracketsCounts() throws Exception {
        SystemTree.sh(rig.source(), "touch key 'key '");
        Site site = Site.open(rig);
        Path patterns = Files.writeString(rig.root().resolve("skip.txt"), "key \r\n");
        assertThat(Site.exits(2, site.sendAll("--exclude-from", patterns)).err())
                .contains("'key ' ends in a space");
        Files.writeString(patterns, "key[ ]\n");
        assertThat(Site.named(site.sendAll("--exclude-from", patterns), "sent")).containsExactly("key");
    }

    @Test
    void strictFailsWhatIsPassedOver() throws Exception {
        Site site = Site.open(rig);
        Files.createSymbolicLink(rig.write("a", "1").resolveSibling("out"), Path.of("/etc"));

        assertThat(Site.total(site.sendAll(), "passedOver")).isEqualTo(1);
        assertThat(Site.named(Site.exits(6, site.sendAll("--strict")), "failed"))
                .containsExactly("out");
    }

    @Test
    void changesAreItemizedAndCountedAsRsyncDoes() throws Exception {
        Site site = deleting();
        rig.write("same", "1");
        Path grown = rig.write("grown", "1");
        Path closed = rig.write("closed", "1");
        Site.exits(0, site.sendAll());
        Files.setLastModifiedTime(Files.writeString(grown, "12"), FileTime.fromMillis(0));
        Trees.chmod(closed, 0400);
        rig.write("new/a", "1");
        stored("gone");

        Finished sent = site.ok("send", "-avhPi", "--stats", "--delete", rig.source() + "/", site.at(""));

        assertThat(sent.out().lines())
                .contains(
                        ".f...p..... closed",
                        "<f.st...... grown",
                        "cd+++++++++ new/",
                        "<f+++++++++ new/a",
                        "*deleting   gone")
                .contains("Number of deleted files: 1", "Literal data: 3 bytes")
                .noneMatch(line -> line.contains("same"));
    }

    private Site deleting() throws IOException {
        return Site.open(rig, server -> server.allowDelete(true).allowGet(true));
    }

    private void stored(String... names) throws IOException {
        for (String name : names) {
            Files.createDirectories(rig.inbox().resolve(name).getParent());
            Files.writeString(rig.inbox().resolve(name), name);
        }
    }

    private static List<String> deleted(Finished command) throws IOException {
        return deleted(Site.exits(0, command).out());
    }

    private static List<String> deleted(String events) throws IOException {
        return Site.jsonLines(events).stream()
                .filter(event -> event.path("event").asText().equals("deleted"))
                .map(event -> event.required("path").asText())
                .toList();
    }
}
