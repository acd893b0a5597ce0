package dev.sieve.nightly;

import static dev.sieve.nightly.Site.exits;
import static dev.sieve.nightly.Site.named;
import static dev.sieve.nightly.Site.total;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.FileResult;
import dev.sieve.OnExists;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Relay;
import dev.sieve.rig.Rig;
import dev.sieve.server.ServerListener;
import dev.sieve.server.ServerListener.Client;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What need not be sent again, and when a source may go. */
class SkippingTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void sizeAndTimeDecideUnlessTheChecksumIsAskedFor() throws Exception {
        Site site = Site.open(rig);
        Path disguised = rig.write("disguised", "one");
        Path touched = rig.write("touched", "two");
        Path opened = rig.write("opened", "three");
        exits(0, site.sendAll());
        Trees.flip(disguised, 0);
        Trees.chmod(opened, 0604);
        Files.setLastModifiedTime(touched, FileTime.fromMillis(1000));

        assertThat(named(site.sendAll(), "sent")).containsExactly("touched");
        Files.setLastModifiedTime(touched, FileTime.fromMillis(2000));
        assertThat(named(site.sendAll("--checksum"), "sent")).containsExactly("disguised");
        assertThat(Trees.describe(rig.inbox())).isEqualTo(Trees.describe(rig.source()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"1969-07-20T20:17:40.5Z", "1970-01-01T00:00:00Z", "2100-01-01T00:00:00.25Z"})
    void anOddTimeIsKeptAndSkipsToo(String time) throws Exception {
        Site site = Site.open(rig);
        Programs.run("touch", "-d", time, rig.write("odd", "x"));

        assertThat(total(site.sendAll(), "files")).isOne();
        assertThat(total(site.sendAll(), "skipped")).isOne();
    }

    /** The server's replies are held up from the end of its greeting, yet it hears of every file. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void noFileWaitsForTheAnswerToAnother(boolean checksum) throws Exception {
        int files = 600;
        for (int i = 0; i < files; i++) rig.write("f" + i, "x");
        exits(0, Site.open(rig).sendAll());
        AtomicInteger heard = new AtomicInteger();
        Site site = Site.open(
                rig,
                server -> server.listener(new ServerListener() {
                    @Override
                    public void onReceived(Client client, FileResult result, Path stored) {
                        heard.incrementAndGet();
                    }
                }));
        CompletableFuture<Boolean> replies = new CompletableFuture<>();
        Relay relay = rig.own(new Relay(site.port(), (flow, from, to) -> {
            byte[] buffer = new byte[8192];
            for (int read = from.read(buffer); read >= 0; read = from.read(buffer)) {
                if (!flow.toServer() && heard.get() > 0) replies.join();
                to.write(buffer, 0, read);
            }
        }));

        Future<Finished> sending = Background.start(() -> site.through(relay).sendAll("--checksum=" + checksum));
        try {
            Rig.await("every file is offered", () -> heard.get() == files);
        } finally {
            replies.complete(true);
        }

        assertThat(total(sending.get(), "skipped")).isEqualTo(files);
        assertThat(total(sending.get(), "bytes")).isZero();
    }

    @Test
    void onlyASourceWhoseContentTheServerHasIsRemoved() throws Exception {
        Site site = Site.open(rig);
        rig.write("there", "already");
        Path disguised = rig.write("disguised", "old");
        exits(0, site.sendAll());
        Trees.flip(disguised, 0);
        byte[] changed = Files.readAllBytes(disguised);
        rig.write("sub/new", "new");
        rig.write("blocked", "stays");
        Files.createDirectory(rig.inbox().resolve("blocked"));
        Files.createSymbolicLink(rig.source().resolve("link"), Path.of("there"));

        exits(6, site.sendAll("--remove-source-files"));

        assertThat(Trees.names(rig.source())).containsExactly("blocked", "sub");
        assertThat(Rig.filesIn(rig.inbox())).containsExactly("disguised", "link", "sub/new", "there");
        assertThat(rig.inbox().resolve("disguised")).hasBinaryContent(changed);
    }

    @Test
    void aSourceStaysIfTheServerKeepsItsOwnFile() throws Exception {
        Path file = rig.write("a", "mine");
        Files.writeString(rig.inbox().resolve("a"), "theirs");

        exits(0, Site.open(rig, server -> server.onExists(OnExists.KEEP)).sendAll("--remove-source-files"));

        assertThat(file).hasContent("mine");
        assertThat(rig.inbox().resolve("a")).hasContent("theirs");
    }

    @Test
    void aSourceStaysUntilItIsAcknowledgedAndIfItChangesMeanwhile() throws Exception {
        Path file = rig.write("a", "first");
        AtomicBoolean stillThere = new AtomicBoolean();
        Site site = Site.open(
                rig,
                server -> server.listener(new ServerListener() {
                    @Override
                    public void onReceived(Client client, FileResult result, Path stored) {
                        try {
                            stillThere.set(Files.exists(file));
                            Files.writeString(file, ", second", StandardOpenOption.APPEND);
                        } catch (IOException e) {
                            throw new UncheckedIOException(e);
                        }
                    }
                }));

        assertThat(exits(0, site.sendAll("--remove-source-files")).err()).contains("the source stays");

        assertThat(stillThere).isTrue();
        assertThat(file).hasContent("first, second");
    }
}
