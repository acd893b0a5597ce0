package dev.sieve.client.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.batch.BatchRule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real folders and events, under a clock that only the test moves: no rescan comes unless it says so. */
class FolderScannerTest {
    private static final long SECOND = 1_000_000_000L;

    @TempDir
    Path root;

    private final List<String> said = new ArrayList<>();
    private final List<String> delivered = new ArrayList<>();
    private long now;
    private Path folder;
    private Backlog backlog;
    private FolderScanner observer;

    private void start(int maxFiles, int maxFolders) throws Exception {
        folder = Files.createDirectories(root.resolve("watched"));
        WatchedFolder tree = new WatchedFolder(folder, (name, isFolder) -> false, false);
        NoteLimiter notes = new NoteLimiter(said::add, () -> now);
        Deliveries deliveries = new Deliveries(new DeliveryTable(10_000), null, notes);
        AtomicLong settling = new AtomicLong(); // Every file has settled by the next look.
        Backlog.Rules rules = new Backlog.Rules(BatchRule.greedy(), 0, BatchRule.NEVER, maxFiles);
        backlog = new Backlog(rules, tree, deliveries, notes, () -> settling.addAndGet(2 * SECOND));
        FolderEvents events = new FolderEvents(maxFolders, notes);
        observer = new FolderScanner(
                tree, backlog, deliveries, events, new Rescans(60 * SECOND, () -> now), notes, () -> now);
        finishWalks();
    }

    private void finishWalks() throws InterruptedException {
        do observer.step(0);
        while (observer.idleNanos() == 0);
    }

    private void runUntilDelivered(String... names) throws InterruptedException {
        while (!new HashSet<>(delivered).containsAll(List.of(names))) {
            observer.step(Math.min(observer.idleNanos(), SECOND / 1000));
            for (Pending file : backlog.take()) {
                delivered.add(file.name);
                backlog.delivered(file);
            }
        }
    }

    private void create(String name) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.createFile(folder.resolve(name));
    }

    @AfterEach
    void stop() {
        if (observer != null) observer.close();
    }

    @Test
    void eventsThatOverflowAndFilesBeyondTheBacklogAreAllFoundOnce() throws Exception {
        start(100, 10);
        // The JDK keeps 512 events for a folder.
        String[] names = IntStream.range(0, 2000).mapToObj(i -> "f" + i).toArray(String[]::new);
        for (String name : names) create(name);
        runUntilDelivered(names);
        assertThat(delivered).hasSameSizeAs(names);
    }

    @Test
    void eventsFollowARenamedFolder() throws Exception {
        start(100, 10);
        create("a/deep/one");
        runUntilDelivered("a/deep/one");
        Files.move(folder.resolve("a"), folder.resolve("b"));
        Files.createSymbolicLink(folder.resolve("a"), Path.of("b"));
        runUntilDelivered("a", "b/deep/one");
        finishWalks();
        create("b/deep/two");
        runUntilDelivered("b/deep/two");
        assertThat(delivered).hasSize(4);
    }

    @Test
    void foldersBeyondTheLimitOnWatchesAreRescannedSoon() throws Exception {
        Files.createDirectories(root.resolve("watched/a/b"));
        start(100, 1);
        create("a/b/file");
        finishWalks();
        assertThat(backlog.take()).isEmpty();
        now += 5 * SECOND;
        runUntilDelivered("a/b/file");
        assertThat(said).singleElement().asString().contains("only rescans find their files");
    }

    @Test
    void aFolderThatIsDeletedIsAwaited() throws Exception {
        start(100, 10);
        Files.delete(folder);
        for (int i = 0; i < 5; i++, now += SECOND) finishWalks();
        create("again");
        runUntilDelivered("again");
        finishWalks();
        create("and-on");
        runUntilDelivered("and-on");
        assertThat(said).hasSize(2);
        assertThat(said.get(0)).endsWith("no such file or folder; waiting for it");
        assertThat(said.get(1)).endsWith("is back; watching it");
    }

    @Test
    void aFolderThatIsReplacedIsFollowed() throws Exception {
        start(100, 10);
        Files.move(folder, root.resolve("yesterday"));
        create("today");
        Files.createFile(root.resolve("yesterday/late"));
        now += SECOND;
        runUntilDelivered("today");
        assertThat(delivered).containsExactly("today");
    }

    @Test
    void temporaryNamesAreToldFromRealOnes() {
        String temporary = "a.tmp A.TMP a.zip.part a.crdownload .a.swp a~ #a# .#a ~$a.docx .~lock.a.odt# .a.txt.Xb3kQ9"
                + " .goutputstream-ABC .nfs000000000012ab new\nline.tmp";
        assertThat(temporary.split(" ")).allMatch(name -> TemporaryNames.matches(name, false));
        assertThat("tmp a.tmp.txt a.part1.rar .env.sample .gitignore #1.txt ~a depart .nfsrc".split(" "))
                .noneMatch(name -> TemporaryNames.matches(name, false));
        assertThat(TemporaryNames.matches("a.zip.download", true)).isTrue();
        assertThat(TemporaryNames.matches("build.tmp", true)).isFalse();
    }
}
