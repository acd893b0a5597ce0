package dev.sieve.nightly;

import static dev.sieve.nightly.Site.exits;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sieve.FileResult;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import dev.sieve.server.ServerListener;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sources that are not what they seem, or that do not arrive. */
class OddSourcesTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/dev/stdin",
                "/dev/fd/0",
                "/proc/self/fd/0",
                "/dev/null",
                "/proc/version",
                "/sys/class/net/lo/mtu"
            })
    void aSourceThatItsStatDoesNotDescribeIsRefused(String source) throws Exception {
        assumeTrue(Files.exists(Path.of(source)), "it needs Linux");
        Path old = Files.writeString(rig.inbox().resolve("dump"), "");
        Site site = Site.open(rig, server -> server.unsafeLinks(true));

        for (String comparison : List.of("--quiet", "--checksum")) {
            assertThat(exits(6, site.run("send", comparison, source, site.at("dump")))
                            .err())
                    .contains("pipe that");
        }

        assertThat(old).isEmptyFile();
    }

    @Test
    void aFileThatVanishesIsNobodysFault() throws Exception {
        Finished sent = sendWhile(() -> Files.deleteIfExists(rig.source().resolve("z")));

        assertThat(Site.total(sent, "vanished")).isOne();
        assertThat(sent.err()).contains("z: skipped: it vanished").doesNotContain("check the name");
    }

    @Test
    void aSourceFolderThatIsMovedAwayIsAFailure() throws Exception {
        Finished sent = sendWhile(() -> Files.move(rig.source(), rig.root().resolve("moved")) != null
                && Files.deleteIfExists(rig.root().resolve("moved/z"))
                && Files.createDirectory(rig.source()) != null);

        assertThat(Site.named(exits(6, sent), "failed")).contains("z");
    }

    /** Makes a change after the walk, when the server has the offer and has not yet answered it. */
    private Finished sendWhile(Callable<?> change) throws Exception {
        rig.write("a", "there already");
        exits(0, Site.open(rig).sendAll());
        rig.write("z", "goes");
        FutureTask<?> once = new FutureTask<>(change);
        return Site.open(
                        rig,
                        server -> server.listener(new ServerListener() {
                            @Override
                            public void onReceived(Client client, FileResult result, Path stored) {
                                once.run();
                            }
                        }))
                .sendAll();
    }

    @Test
    void whatIsPassedOverIsToldApartFromWhatIsUnchanged() throws Exception {
        Site site = Site.open(rig);
        rig.write("a", "arrives");
        Files.createSymbolicLink(rig.source().resolve("link"), Path.of("/etc/hostname"));

        assertThat(site.ok("send", "-q", rig.source() + "/", site.at("")).err()).contains("link: skipped");
        assertThat(site.ok("send", rig.source() + "/", site.at("")).out()).contains("1 skipped; 1 passed over");
        Finished json = site.sendAll();
        assertThat(Site.total(json, "skipped")).isEqualTo(2);
        assertThat(Site.total(json, "unchanged")).isOne();
        assertThat(Site.total(json, "passedOver")).isOne();
    }

    @Test
    void compressionWithoutItsLibrarySaysSo() throws Exception {
        Site site = Site.open(rig);
        Path file = rig.write("a", "text ".repeat(1000));
        List<String> noLibrary = List.of(
                "env", "JAVA_TOOL_OPTIONS=-DZstdTempFolder=" + rig.root().resolve("missing"));

        Finished sent = site.start(noLibrary, "send", "--public", "--compress", file, site.at(""))
                .finish();

        assertThat(exits(0, sent).err()).containsOnlyOnce("cannot load zstd");
        Trees.assertSame(rig.inbox().resolve("a"), file);
    }
}
