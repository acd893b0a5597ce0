package dev.sieve.watch;

import static dev.sieve.FileResult.Status.SENT;
import static dev.sieve.FileResult.Status.SKIPPED;
import static dev.sieve.watch.Watching.drop;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.FileResult;
import dev.sieve.OnExists;
import dev.sieve.SieveException;
import dev.sieve.TransferReport;
import dev.sieve.batch.BatchRule;
import dev.sieve.internal.text.RawText;
import dev.sieve.rig.Rig;
import dev.sieve.server.ServerListener;
import dev.sieve.server.ServerListener.Client;
import dev.sieve.server.SieveServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WatchTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private int serveVersions() throws SieveException {
        return rig.serve(server -> server.onExists(OnExists.VERSION)).address().getPort();
    }

    @Test
    void whatIsThereAndWhatArrivesGoesOverOneSession() throws Exception {
        AtomicInteger sessions = new AtomicInteger();
        ServerListener counter = new ServerListener() {
            @Override
            public void onSessionStart(Client client) {
                sessions.incrementAndGet();
            }
        };
        int port = rig.serve(server -> server.listener(counter)).address().getPort();
        for (String name : List.of("old/a", "a.part", "old/.a.swp", "private/key", "b.log")) rig.write(name, "x");
        Watching watching = Watching.start(rig, port, client -> client.excludes(List.of("/private/", "*.log")), w -> w);
        watching.await("old/a", SENT, 1);

        drop(rig, "private/other", "x");
        watching.deliver("new/deep/er/b", "b");
        Files.move(rig.source().resolve("a.part"), rig.source().resolve("done"));
        Files.writeString(
                Files.createDirectories(rig.root().resolve("outside/in")).resolve("c"), "c");
        Files.move(rig.root().resolve("outside"), rig.source().resolve("moved"));
        Files.move(rig.source().resolve("new"), rig.source().resolve("renamed"));
        Files.createSymbolicLink(rig.source().resolve("link"), Path.of("old"));
        watching.until("all six", () -> watching.results.size() >= 6);
        watching.deliver("renamed/deep/d", "d");

        assertThat(Rig.filesIn(rig.inbox()))
                .containsExactly(
                        "done", "link", "moved/in/c", "new/deep/er/b", "old/a", "renamed/deep/d", "renamed/deep/er/b");
        assertThat(sessions).hasValue(1);
        assertThat(watching.notes).isEmpty();
    }

    @Test
    void namesKeepTheirBytes() throws Exception {
        String name = RawText.decode(new byte[] {'d', (byte) 0xe9, '/', (byte) 0xff, '\n', '*'});
        Watching watching = Watching.start(rig, rig.serve());
        watching.deliver(name, "found by a walk");
        watching.deliver(name + "2", "found by an event");
        assertThat(Rig.filesIn(rig.inbox())).containsExactly(name, name + "2");
    }

    @Test
    void aChangeThatKeepsSizeAndTimeIsSentAndANewTimeAloneIsNot() throws Exception {
        Watching watching = Watching.start(rig, serveVersions());
        watching.deliver("a", "one");
        Path file = rig.source().resolve("a");
        Path other = Files.writeString(rig.root().resolve("other"), "two");
        Files.setLastModifiedTime(other, Files.getLastModifiedTime(file));
        Files.move(other, file, StandardCopyOption.ATOMIC_MOVE);
        watching.await("a", SENT, 2);

        Files.setLastModifiedTime(file, FileTime.fromMillis(1_000_000));
        watching.await("a", SKIPPED, 1);
        assertThat(Rig.filesIn(rig.inbox())).containsExactly("a", "a.~1~");
        assertThat(rig.inbox().resolve("a")).hasContent("two");
    }

    @Test
    void aNewFileIsNotTakenForTheServersOwnOfTheSameSizeAndTime() throws Exception {
        FileTime epoch = FileTime.fromMillis(0);
        Files.setLastModifiedTime(Files.writeString(rig.inbox().resolve("build"), "one"), epoch);
        Watching watching = Watching.start(rig, rig.serve());
        watching.deliver("first", "the first scan is over");
        Path build = Files.setLastModifiedTime(Files.writeString(rig.root().resolve("build"), "two"), epoch);
        Files.move(build, rig.source().resolve("build"));
        watching.await("build", SENT, 1);
        assertThat(rig.inbox().resolve("build")).hasContent("two");
    }

    @Test
    void aFileThatIsRewrittenDuringItsTransferEndsUpAsItIsNow() throws Exception {
        Watching watching = Watching.start(rig, rig.serve());
        Path file = rig.source().resolve("a");
        AtomicBoolean rewritten = new AtomicBoolean();
        watching.duringTransfer = () -> {
            if (rewritten.getAndSet(true)) return;
            try {
                FileTime time = Files.getLastModifiedTime(file);
                Files.write(file, Rig.randomBytes(2, 3 << 20), StandardOpenOption.WRITE);
                Files.setLastModifiedTime(file, time);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
        drop(rig, "a", Rig.randomBytes(1, 3 << 20));
        watching.until(
                "the new content",
                () -> !watching.results.isEmpty()
                        && Files.mismatch(file, rig.inbox().resolve("a")) < 0);
        assertThat(rewritten).isTrue();
        assertThat(Files.mismatch(file, rig.inbox().resolve("a"))).isEqualTo(-1);
    }

    @Test
    void aChangeThatGivesNoEventIsFoundByARescan() throws Exception {
        Path outside = Files.writeString(rig.root().resolve("outside"), "one");
        Files.createLink(rig.source().resolve("a"), outside);
        Watching watching = Watching.start(rig, rig.serve(), c -> c, watcher -> watcher.rescan(Duration.ofMillis(100)));
        watching.await("a", SENT, 1);
        Files.writeString(outside, " two", StandardOpenOption.APPEND);
        watching.await("a", SENT, 2);
        assertThat(rig.inbox().resolve("a")).hasContent("one two");
    }

    @Test
    void theSizeRuleSendsWholeBatches() throws Exception {
        for (int i = 0; i < 7; i++) rig.write("f" + i, "x");
        Watching watching = Watching.start(rig, rig.serve(), c -> c, watcher -> watcher.rule(BatchRule.size(3)));
        watching.until("two batches", () -> watching.batches.size() == 2);
        drop(rig, "f7", "x");
        drop(rig, "f8", "x");
        watching.until("a third", () -> watching.batches.size() == 3);
        assertThat(watching.batches).extracting(TransferReport::files).containsExactly(3L, 3L, 3L);
    }

    @Test
    void sourcesAreRemovedAndTheirNamesCanBeUsedAgain() throws Exception {
        Watching watching = Watching.start(rig, serveVersions(), client -> client.removeSourceFiles(true), w -> w);
        for (String content : List.of("one", "two")) {
            watching.deliver("d/a", content);
            watching.until("it is removed", () -> !Files.exists(rig.source().resolve("d/a")));
        }
        assertThat(Rig.filesIn(rig.inbox())).containsExactly("d/a", "d/a.~1~");
    }

    @Test
    void aFileThatIsWrittenAgainInsideItsBatchSettlesAgain() throws Exception {
        rig.write("a", "there already");
        rig.client(rig.serve(), client -> client).send(rig.source().resolve("a"), "");
        Path report = rig.write("report", "yesterday");
        FutureTask<?> reopen = new FutureTask<>(() -> Files.writeString(report, "row 1"));
        // The server hears of the unchanged file before it answers the offer, so the report has not been opened to be
        // sent.
        SieveServer server = rig.serve(choices -> choices.listener(new ServerListener() {
            @Override
            public void onReceived(Client client, FileResult result, Path stored) {
                reopen.run();
            }
        }));
        Watching watching = Watching.start(
                rig,
                server.address().getPort(),
                client -> client.removeSourceFiles(true),
                watcher -> watcher.rule(BatchRule.size(2)));

        watching.until("the batch has ended", () -> !watching.batches.isEmpty());
        assertThat(report).hasContent("row 1");
        assertThat(rig.inbox().resolve("report")).doesNotExist();

        Watching.drop(rig, "b", "fills the next batch");
        watching.await("report", FileResult.Status.SENT, 1);
        assertThat(rig.inbox().resolve("report")).hasContent("row 1");
        assertThat(watching.count("report", FileResult.Status.FAILED)).isZero();
    }
}
