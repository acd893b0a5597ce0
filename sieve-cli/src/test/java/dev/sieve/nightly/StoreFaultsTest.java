package dev.sieve.nightly;

import static dev.sieve.nightly.Site.exits;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Served folders that are missing, closed to the server or shared with other users. */
class StoreFaultsTest {
    private static final int NOBODY = 65534;

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void sourcesStayWhileTheServedFolderIsAnother() throws Exception {
        Site site = Site.open(rig);
        Path source = rig.write("f", "only copy");
        Files.move(rig.inbox(), rig.root().resolve("unmounted"));
        Files.createDirectory(rig.inbox());

        Finished refused = exits(7, site.run("send", "--remove-source-files", source, site.at("")));

        assertThat(refused.err())
                .contains("unmounted, removed or replaced")
                .doesNotContain(rig.inbox().toString());
        assertThat(source).hasContent("only copy");
        assertThat(rig.inbox()).isEmptyDirectory();
    }

    @Test
    void aServerThatRequiresAMarkerStartsOnlyWithIt() throws Exception {
        Files.deleteIfExists(rig.inbox());
        exits(7, Site.serve(List.of(), rig, "--require-marker", ".store").finish());
        assertThat(rig.inbox()).doesNotExist();

        Path marker = Files.createFile(Files.createDirectory(rig.inbox()).resolve(".store"));
        Site site = Site.open(rig, server -> server.requireMarker(".store"));
        rig.write("f", "text");
        exits(0, site.sendAll());
        Files.delete(marker);
        assertThat(exits(7, site.sendAll()).err()).contains("lacks its marker");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void otherUsersFilesAndClosedModesFailNothing(boolean descriptors) throws Exception {
        List<String> prefix = new ArrayList<>(Programs.boundByModes());
        assumeTrue(!prefix.isEmpty(), "only root can make another user's files");
        prefix.addAll(List.of("env", "JAVA_TOOL_OPTIONS=-Dsieve.native=" + descriptors));
        Path drop = Files.createDirectories(rig.inbox().resolve("drop"));
        Files.setAttribute(drop, "unix:uid", NOBODY);
        Files.setAttribute(drop, "unix:gid", NOBODY);
        Files.setAttribute(drop, "unix:mode", 01733);
        Files.setAttribute(Files.writeString(rig.inbox().resolve("theirs"), "same"), "unix:uid", NOBODY);
        Site site = new Site(rig, Site.serve(prefix, rig).port());

        site.ok("send", rig.write("dropped", "text"), site.at("drop/"));
        assertThat(drop.resolve("dropped")).hasContent("text");
        site.ok("send", "--checksum", rig.write("theirs", "same"), site.at(""));

        Path closed = rig.write("closed", "text");
        for (int mode : new int[] {0200, 0640}) {
            Files.setAttribute(closed, "unix:mode", mode);
            site.ok("send", closed, site.at(""));
            assertThat(Files.getAttribute(rig.inbox().resolve("closed"), "unix:mode"))
                    .isEqualTo(0100000 | mode);
        }
    }
}
