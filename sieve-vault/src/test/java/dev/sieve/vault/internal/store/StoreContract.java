package dev.sieve.vault.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sieve.FileResult;
import dev.sieve.OnExists;
import dev.sieve.internal.folder.FolderStore;
import dev.sieve.internal.folder.Shelf;
import dev.sieve.internal.protocol.Attributes;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Request;
import dev.sieve.internal.protocol.Verdict;
import dev.sieve.internal.store.RangeReader;
import dev.sieve.internal.transfer.Store;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What every store does alike. */
abstract class StoreContract {
    static final int CHUNK = VaultStore.USUAL_CHUNK_BYTES;
    static final Attributes ATTRIBUTES = new Attributes(0600, Instant.parse("2020-02-03T04:05:06.123456789Z"));

    /** More than a database writes at once. */
    static final int LARGE = 5 << 20;

    private final List<VaultStore> opened = new ArrayList<>();
    VaultStore store;

    /** Opens this test's store once more, as another server would. */
    abstract VaultStore connect(VaultStore.Access access) throws Exception;

    /** Returns the bytes that the store holds, visible or not. */
    abstract long heldBytes() throws IOException;

    @BeforeEach
    void openStore() throws Exception {
        store = another(VaultStore.Access.WRITE);
    }

    @AfterEach
    void closeStores() {
        opened.forEach(VaultStore::close);
    }

    @Test
    void everyRangeHoldsTheBytesThatWerePut() throws Exception {
        SplittableRandom random = new SplittableRandom(1);
        VaultStore reader = another(VaultStore.Access.READ);
        for (int size : new int[] {0, 1, CHUNK - 1, CHUNK, CHUNK + 1, LARGE}) {
            byte[] content = seeded(size);
            put("a/b " + size, content);
            try (Shelf.Item item = reader.open("a/b " + size)) {
                assertThat(read(item, 0, item.size())).isEqualTo(content);
                for (int i = 0; i < 10; i++) {
                    int from = random.nextInt(size + 1);
                    int to = from + random.nextInt(size - from + 1);
                    assertThat(read(item, from, to - from)).isEqualTo(Arrays.copyOfRange(content, from, to));
                }
                assertThatThrownBy(() -> item.read(1, size)).isInstanceOf(IndexOutOfBoundsException.class);
            }
        }
    }

    @Test
    void aStrangersNamesFindNothing() throws Exception {
        put("a/b", seeded(1));
        for (String name : List.of(
                "",
                "a",
                "a/",
                "/a/b",
                "a//b",
                "./a/b",
                "a/../a/b",
                "..",
                "a/b/c",
                "a/b\0",
                "A/B",
                "\ud800",
                "{$ne:1}",
                "x".repeat(300),
                "x".repeat(300) + "/b",
                "x/".repeat(5000))) {
            assertThat(store.open(name)).as(name).isNull();
        }
    }

    @Test
    void namesAreListedInTheOrderOfTheirBytesFromAnyPoint() throws Exception {
        List<String> names = List.of("$x", "a b", "a.c", "a/b/c", "a/b0", "a/z", "a0", "é", "\uff5e", "😀/x");
        for (String name : names) put(name, seeded(name.length()));

        assertThat(store.list("", Integer.MAX_VALUE))
                .allMatch(each -> each.size() == each.name().length());
        assertThat(names(store.list("", 100))).isEqualTo(names);
        for (int i = 0; i < names.size(); i++) {
            assertThat(names(store.list(names.get(i), 2)))
                    .isEqualTo(names.subList(i + 1, Math.min(names.size(), i + 3)));
        }
        assertThat(names(store.list("a/", 1))).containsExactly("a/b/c");
        assertThat(store.list("", 0)).isEmpty();
    }

    @Test
    void aLongListComesWhole() throws Exception {
        List<String> names = IntStream.range(1000, 1600).mapToObj(i -> "f" + i).toList();
        Store inbox = inbox(store, OnExists.REPLACE);
        List<Store.Incoming> files = new ArrayList<>();
        for (String name : names) files.add(arrive(inbox, name, seeded(3)));
        for (Store.Incoming file : files) file.publish();
        inbox.sync();

        assertThat(names(store.list("", 1000))).isEqualTo(names);
        assertThat(names(store.list("f1099", 300))).isEqualTo(names.subList(100, 400));
    }

    @Test
    void aReplacedFileHasANewVersionAndNeverReadsAsAMixture() throws Exception {
        byte[] old = seeded(2 * CHUNK);
        keep(store, OnExists.REPLACE, "f", old);
        try (Shelf.Item before = store.open("f");
                Shelf.Item again = store.open("f")) {
            assertThat(before.version()).matches("[0-9A-Za-z-]+").isEqualTo(again.version());
            assertThat(before.modified()).isEqualTo(ATTRIBUTES.modified());
            keep(store, OnExists.REPLACE, "f", new byte[old.length]);

            try (Shelf.Item after = store.open("f")) {
                assertThat(after.version()).isNotEqualTo(before.version());
            }
            try {
                assertThat(read(before, 0, old.length)).isEqualTo(old);
            } catch (IOException gone) {
                assertThat(gone).hasMessageContaining("replaced");
            }
        }
        assertThat(content("f")).isEqualTo(new byte[old.length]);
        assertThat(heldBytes()).isEqualTo(old.length);
    }

    @Test
    void anUnfinishedFileIsInvisibleAndAnAbandonedOneLeavesNothing() throws Exception {
        put("old", seeded(7));
        Store inbox = inbox(store, OnExists.REPLACE);
        List<Store.Incoming> files = List.of(arrive(inbox, "new", seeded(LARGE)), arrive(inbox, "old", seeded(LARGE)));
        inbox.sync();
        another(VaultStore.Access.WRITE).sweep(Duration.ZERO);

        assertThat(heldBytes()).isGreaterThan(LARGE);
        assertThat(names(store.list("", 10))).containsExactly("old");
        assertThat(store.open("new")).isNull();
        assertThat(content("old")).isEqualTo(seeded(7));

        for (Store.Incoming file : files) file.abandon(true);
        assertThat(heldBytes()).isEqualTo(7);
    }

    @Test
    void aFileThatStartsAgainKeepsNothingOfItsFirstStart() throws Exception {
        Store inbox = inbox(store, OnExists.REPLACE);
        Store.Incoming file = (Store.Incoming) inbox.admit(new Entry(Entry.Kind.FILE, "f", 1, ATTRIBUTES, ""));
        for (int size : new int[] {LARGE, 5}) {
            file.begin(0);
            file.write(0, new ByteBuffer[] {ByteBuffer.wrap(seeded(size))});
        }
        file.end(5, ATTRIBUTES);
        file.publish();
        inbox.sync();

        assertThat(content("f")).isEqualTo(seeded(5));
        assertThat(heldBytes()).isEqualTo(5);
    }

    @ParameterizedTest
    @EnumSource(OnExists.class)
    void serversThatStoreOneNameAtOnceFollowTheRule(OnExists rule) throws Exception {
        List<String> texts = List.of("one", "two", "six", "ten");
        CyclicBarrier together = new CyclicBarrier(texts.size());
        List<Callable<Verdict>> servers = new ArrayList<>();
        for (String text : texts) {
            Store inbox = inbox(another(VaultStore.Access.WRITE), rule);
            Store.Incoming file = arrive(inbox, "f", text.getBytes(UTF_8));
            servers.add(() -> {
                together.await();
                Verdict verdict = file.publish();
                inbox.sync();
                return verdict;
            });
        }
        List<String> acknowledged = new ArrayList<>();
        ExecutorService threads = Executors.newCachedThreadPool();
        List<Future<Verdict>> verdicts = threads.invokeAll(servers);
        threads.shutdown();
        for (int i = 0; i < texts.size(); i++) {
            if (verdicts.get(i).get().outcome() == FileResult.Outcome.STORED) acknowledged.add(texts.get(i));
        }

        List<String> names = names(store.list("", 10));
        List<String> kept = new ArrayList<>();
        for (String name : names) kept.add(new String(content(name), UTF_8));
        assertThat(acknowledged).hasSize(rule == OnExists.KEEP ? 1 : 4).containsAll(kept);
        assertThat(names).isEqualTo(rule == OnExists.VERSION ? List.of("f", "f.~1~", "f.~2~", "f.~3~") : List.of("f"));
        assertThat(kept).doesNotHaveDuplicates();
        assertThat(heldBytes()).isEqualTo(3L * names.size());
    }

    final VaultStore another(VaultStore.Access access) throws Exception {
        VaultStore more = connect(access);
        opened.add(more);
        return more;
    }

    final void put(String name, byte[] content) throws IOException {
        store.put(name, Channels.newChannel(new ByteArrayInputStream(content)));
    }

    final byte[] content(String name) throws IOException {
        try (Shelf.Item item = store.open(name)) {
            return read(item, 0, item.size());
        }
    }

    static Store inbox(VaultStore store, OnExists rule) throws IOException {
        return store.receive("", new Request.Put("", false, false), new FolderStore.Rules(rule, false), null);
    }

    /** Returns a file that has arrived whole and is not yet published. Its offer has a size that no file here has. */
    static Store.Incoming arrive(Store inbox, String name, byte[] content) throws IOException {
        Store.Incoming file = (Store.Incoming) inbox.admit(new Entry(Entry.Kind.FILE, name, 99, ATTRIBUTES, ""));
        file.begin(0);
        file.write(0, new ByteBuffer[] {ByteBuffer.wrap(content)});
        file.end(content.length, ATTRIBUTES);
        return file;
    }

    static void keep(VaultStore store, OnExists rule, String name, byte[] content) throws IOException {
        Store inbox = inbox(store, rule);
        arrive(inbox, name, content).publish();
        inbox.sync();
    }

    static byte[] read(RangeReader item, long position, long length) throws IOException {
        return Channels.newInputStream(item.read(position, length)).readAllBytes();
    }

    static List<String> names(List<Shelf.Listed> listed) {
        return listed.stream().map(Shelf.Listed::name).toList();
    }

    static byte[] seeded(int length) {
        byte[] bytes = new byte[length];
        new SplittableRandom(length).nextBytes(bytes);
        return bytes;
    }
}
