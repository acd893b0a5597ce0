package dev.sieve.nightly;

import static dev.sieve.nightly.Site.exits;
import static dev.sieve.nightly.Site.named;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.OnExists;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Neither side writes outside its folder, and a server gives out nothing from there. */
class ConfinementTest {

    @RegisterExtension
    final Rig rig = new Rig();

    private Path outside;
    private Path file;
    private List<String> before;

    @BeforeEach
    void plant() throws IOException {
        outside = Files.createDirectory(rig.root().resolve("outside"));
        Files.writeString(outside.resolve("private"), "not to be touched");
        Files.createSymbolicLink(rig.inbox().resolve("door"), outside);
        Files.createSymbolicLink(rig.inbox().resolve("window"), outside.resolve("private"));
        file = rig.write("a", "new");
        before = Trees.describe(outside);
    }

    @AfterEach
    void nothingOutsideHasChanged() throws IOException {
        assertThat(Trees.describe(outside)).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"../outside/", "x/../../outside/a", "OUTSIDE/a", "door/", "door", "door/private", "door/new/"})
    void aDestinationThatLeadsOutIsRefused(String path) throws Exception {
        Site site = Site.open(rig);

        assertThat(exits(4, site.run("send", file, site.at(path.replace("OUTSIDE", outside.toString()))))
                        .err())
                .hasLineCount(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"../outside/private", "OUTSIDE/private", "door/", "door/private", "window"})
    void nothingIsReadFromOutside(String path) throws Exception {
        Site site = Site.open(rig);
        String place = site.at(path.replace("OUTSIDE", outside.toString()));

        Finished got = site.run("get", place, "-");

        assertThat(got.exitCode()).isIn(2, 4, 6);
        assertThat(got.out()).isEmpty();
        assertThat(site.run("ls", place).out()).doesNotContain("-rw");
    }

    @ParameterizedTest
    @EnumSource(OnExists.class)
    void aLinkInTheWayIsNeverWrittenThrough(OnExists rule) throws Exception {
        rig.write("door/private", "overwritten");
        rig.write("window", "overwritten");

        Finished sent = exits(6, Site.open(rig, server -> server.onExists(rule)).sendAll());

        assertThat(named(sent, "failed")).containsExactly("door", "door/private");
    }

    @Test
    void setuidAndSetgidAreDroppedAndTheServedFolderKeepsItsMode() throws Exception {
        Trees.chmod(file, 06755);
        Trees.chmod(Files.createDirectory(rig.source().resolve("shared")), 03775);
        Trees.chmod(rig.source(), 0777);
        Trees.chmod(rig.inbox(), 0750);

        exits(0, Site.open(rig).sendAll());

        assertThat(Trees.mode(rig.inbox().resolve("a"))).isEqualTo(0755);
        assertThat(Trees.mode(rig.inbox().resolve("shared"))).isEqualTo(0775);
        assertThat(Trees.mode(rig.inbox())).isEqualTo(0750);
    }
}
