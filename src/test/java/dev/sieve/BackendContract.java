package dev.sieve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.Backend.Capability;
import dev.sieve.internal.store.Backend.Committed;
import dev.sieve.internal.store.Cancellation;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.ForbiddenNameException;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.OpenFile;
import dev.sieve.internal.store.RangeReader;
import dev.sieve.internal.store.TreeWalker;
import dev.sieve.internal.store.Upload;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.file.NoSuchFileException;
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

/** What every backend does alike. */
public abstract class BackendContract {
    /** The size of a database's chunk. */
    public static final int CHUNK = 255 * 1024;

    /** More than a database writes at once. */
    public static final int LARGE = 5 << 20;

    public static final FileInfo.Metadata METADATA =
            new FileInfo.Metadata(0640, Instant.parse("2020-02-03T04:05:06.123456789Z"));

    private final List<Backend> opened = new ArrayList<>();
    protected Backend backend;

    /** Opens this test's backend once more, as another server would. */
    protected abstract Backend connect() throws Exception;

    /** Returns the bytes of content that the backend holds, visible or not. */
    protected abstract long heldBytes() throws IOException;

    /** Returns how many of the {@link #heldBytes} a file of this size takes. */
    protected long storedSize(long size) {
        return size;
    }

    /** Returns what the backend keeps of a file's metadata. */
    protected FileInfo.Metadata storedMetadata(FileInfo.Metadata metadata) {
        return metadata;
    }

    @BeforeEach
    protected void openBackend() throws Exception {
        backend = another();
    }

    @AfterEach
    protected void closeBackends() {
        opened.forEach(Backend::close);
    }

    @Test
    protected void everyRangeHoldsTheBytesThatWerePut() throws Exception {
        SplittableRandom random = new SplittableRandom(1);
        Backend reader = another();
        for (int size : new int[] {0, 1, CHUNK - 1, CHUNK, CHUNK + 1, LARGE}) {
            byte[] content = seeded(size);
            put("a/b " + size, content);
            try (OpenFile file = reader.open("a/b " + size)) {
                assertThat(read(file, 0, file.size())).isEqualTo(content);
                for (int i = 0; i < 10; i++) {
                    int from = random.nextInt(size + 1);
                    int to = from + random.nextInt(size - from + 1);
                    byte[] range = Arrays.copyOfRange(content, from, to);
                    assertThat(read(file, from, to - from)).isEqualTo(range);
                    ByteBuffer filled =
                            i % 2 == 0 ? ByteBuffer.allocate(to - from) : ByteBuffer.allocateDirect(to - from);
                    file.readFully(from, filled);
                    assertThat(filled.flip()).isEqualTo(ByteBuffer.wrap(range));
                }
                assertThatThrownBy(() -> file.read(1, size)).isInstanceOf(IndexOutOfBoundsException.class);
            }
        }
    }

    @Test
    protected void aFileHasItsSizeAndMetadata() throws Exception {
        put("a/b", seeded(7));
        FileInfo found = stat("a/b");
        assertThat(found.isFile()).isTrue();
        assertThat(found.metadata()).isEqualTo(storedMetadata(METADATA));
        assertThat(backend.hasSize("a/b", found, 7)).isTrue();
        assertThat(backend.hasSize("a/b", found, 8)).isFalse();
        assertThat(stat("a").isFolder()).isTrue();
    }

    @Test
    protected void whatTheWritesPassOverReadsAsZeros() throws Exception {
        Upload upload = backend.create("f", file(3 * CHUNK));
        upload.begin(0);
        upload.write(CHUNK, new ByteBuffer[] {
            ByteBuffer.wrap(new byte[] {1}), ByteBuffer.allocateDirect(1).put(0, (byte) 2), ByteBuffer.allocate(0)
        });
        upload.finish(3 * CHUNK, METADATA);
        assertThat(backend.commit(List.of(upload), OnExists.REPLACE)).containsExactly(Committed.PLACED);

        byte[] expected = new byte[3 * CHUNK];
        expected[CHUNK] = 1;
        expected[CHUNK + 1] = 2;
        assertThat(content("f")).isEqualTo(expected);
    }

    @Test
    protected void otherNamesFindNothing() throws Exception {
        put("a/b", seeded(1));
        for (String name : List.of("b", "a/c", "x/y/z", "a/b/c", "A/B", "{$ne:1}")) {
            assertThat(backend.stat(name)).as(name).isNull();
        }
        for (String name : List.of("a", "b", "a/b/c", "A/B", "{$ne:1}", "x".repeat(300), "x".repeat(300) + "/b")) {
            assertThatThrownBy(() -> backend.open(name), name).isInstanceOf(NoSuchFileException.class);
        }
    }

    @Test
    protected void aWalkFindsEveryFileOnce() throws Exception {
        List<String> names = List.of("$x", "a b", "a.c", "a/b/c", "a/b0", "a/z", "a0", "é", "\uff5e", "😀/x");
        for (String name : names) put(name, seeded(name.length()));

        assertThat(files(backend)).containsExactlyInAnyOrderElementsOf(names);
    }

    @Test
    protected void aViewSeesOnlyItsFolder() throws Exception {
        put("home2/f", seeded(1));
        try (Backend view = backend.within("home", Cancellation.NEVER)) {
            assertThat(view.stat("f")).isNull();
            store(view, OnExists.REPLACE, "a/g", seeded(2));
            assertThat(files(view)).containsExactly("a/g");
        }
        assertThat(content("home/a/g")).isEqualTo(seeded(2));
    }

    @Test
    protected void aLongBatchComesWhole() throws Exception {
        List<String> names = IntStream.range(1000, 1600).mapToObj(i -> "f" + i).toList();
        List<Upload> uploads = new ArrayList<>();
        for (String name : names) uploads.add(arrive(backend, name, seeded(3)));

        assertThat(backend.commit(uploads, OnExists.REPLACE)).hasSize(600).containsOnly(Committed.PLACED);
        assertThat(files(backend)).containsExactlyInAnyOrderElementsOf(names);
    }

    @Test
    protected void aReplacedFileIsAnotherFileAndNeverReadsAsAMixture() throws Exception {
        byte[] old = seeded(2 * CHUNK);
        put("f", old);
        try (OpenFile before = backend.open("f");
                OpenFile again = backend.open("f")) {
            assertThat(before.info().isSameState(again.info())).isTrue();
            assertThat(before.info().modified()).isEqualTo(METADATA.modified());
            put("f", new byte[old.length]);

            try (OpenFile after = backend.open("f")) {
                assertThat(after.info().isSameState(before.info())).isFalse();
            }
            try {
                assertThat(read(before, 0, old.length)).isEqualTo(old);
            } catch (IOException gone) {
                assertThat(gone).hasMessageContaining("replaced");
            }
        }
        assertThat(content("f")).isEqualTo(new byte[old.length]);
        assertThat(heldBytes()).isEqualTo(storedSize(old.length));
    }

    @Test
    protected void anUnfinishedFileIsInvisibleAndAnAbandonedOneLeavesNothing() throws Exception {
        put("old", seeded(7));
        List<Upload> uploads = List.of(arrive(backend, "new", seeded(LARGE)), arrive(backend, "old", seeded(LARGE)));
        another().sweep("", Integer.MAX_VALUE, Duration.ZERO);

        assertThat(heldBytes()).isGreaterThan(LARGE);
        assertThat(files(backend)).containsExactly("old");
        assertThat(backend.stat("new")).isNull();
        assertThat(content("old")).isEqualTo(seeded(7));

        for (Upload upload : uploads) upload.abandon(false);
        for (Upload upload : uploads) upload.abandon(false);
        assertThat(heldBytes()).isEqualTo(storedSize(7));
    }

    @Test
    protected void aFileThatStartsAgainKeepsNothingOfItsFirstStart() throws Exception {
        Upload upload = backend.create("f", file(LARGE));
        for (int size : new int[] {LARGE, 5}) {
            upload.begin(0);
            upload.write(0, new ByteBuffer[] {ByteBuffer.wrap(seeded(size))});
        }
        upload.finish(5, METADATA);
        backend.commit(List.of(upload), OnExists.REPLACE);

        assertThat(content("f")).isEqualTo(seeded(5));
        assertThat(heldBytes()).isEqualTo(storedSize(5));
    }

    @Test
    protected void anAdoptedFileKeepsItsContentAndGetsTheMode() throws Exception {
        put("f", seeded(7));
        FileInfo.Metadata wanted = new FileInfo.Metadata(0604, METADATA.modified());
        Upload adopted = backend.adopt("f", stat("f"), wanted);

        assertThat(backend.commit(List.of(adopted), OnExists.VERSION)).containsExactly(Committed.PLACED);
        assertThat(stat("f").metadata()).isEqualTo(storedMetadata(wanted));
        assertThat(content("f")).isEqualTo(seeded(7));
        assertThat(files(backend)).containsExactly("f");
    }

    @Test
    protected void onlyTheExpectedFileIsRemoved() throws Exception {
        put("f", seeded(7));
        FileInfo first = stat("f");
        put("f", seeded(8));

        assertThatThrownBy(() -> backend.remove("f", first)).isInstanceOf(IOException.class);
        assertThat(content("f")).isEqualTo(seeded(8));
        backend.remove("f", stat("f"));
        assertThat(backend.stat("f")).isNull();
        assertThat(heldBytes()).isZero();
    }

    @Test
    protected void aFolderGetsItsMetadataAfterItsFiles() throws Exception {
        FileInfo.Metadata metadata = new FileInfo.Metadata(0550, METADATA.modified());
        Upload folder = backend.create("a/b", FileInfo.of(FileInfo.Kind.FOLDER, 0, metadata, ""));
        Upload file = arrive(backend, "a/b/f", seeded(1));
        folder.finish(0, metadata);

        assertThat(backend.commit(List.of(file, folder), OnExists.REPLACE)).containsOnly(Committed.PLACED);
        assertThat(stat("a/b").isFolder()).isTrue();
        assertThat(stat("a/b").metadata().equals(metadata)).isEqualTo(backend.can(Capability.FOLDERS));
    }

    @Test
    protected void aLinkIsStoredAndNeverFollowed() throws Exception {
        if (!backend.can(Capability.LINKS)) {
            FileInfo wanted = FileInfo.of(FileInfo.Kind.LINK, 0, METADATA, "real");
            assertThatThrownBy(() -> backend.create("link", wanted)).hasMessageContaining("no links");
            return;
        }
        put("real/f", seeded(1));
        Upload link = backend.create("link", FileInfo.of(FileInfo.Kind.LINK, 0, METADATA, "real"));
        link.finish(0, METADATA);

        assertThat(backend.commit(List.of(link), OnExists.REPLACE)).containsExactly(Committed.PLACED);
        assertThat(stat("link").target()).isEqualTo("real");
        assertThatThrownBy(() -> backend.open("link")).isInstanceOf(NoSuchFileException.class);
        assertThatThrownBy(() -> backend.stat("link/f")).isInstanceOf(ForbiddenNameException.class);
        assertThatThrownBy(() -> backend.open("link/f")).isInstanceOf(ForbiddenNameException.class);
        assertThatThrownBy(() -> backend.list("link")).isInstanceOf(ForbiddenNameException.class);
        assertThatThrownBy(() -> put("link/g", seeded(1))).isInstanceOf(ForbiddenNameException.class);
    }

    @ParameterizedTest
    @EnumSource(OnExists.class)
    protected void serversThatStoreOneNameAtOnceFollowTheRule(OnExists rule) throws Exception {
        List<String> texts = List.of("one", "two", "six", "ten");
        CyclicBarrier together = new CyclicBarrier(texts.size());
        List<Callable<Committed>> servers = new ArrayList<>();
        for (String text : texts) {
            Backend server = another();
            Upload upload = arrive(server, "f", text.getBytes(UTF_8));
            servers.add(() -> {
                together.await();
                return server.commit(List.of(upload), rule).get(0);
            });
        }
        List<String> acknowledged = new ArrayList<>();
        ExecutorService threads = Executors.newCachedThreadPool();
        List<Future<Committed>> results = threads.invokeAll(servers);
        threads.shutdown();
        for (int i = 0; i < texts.size(); i++) {
            if (results.get(i).get().placed()) acknowledged.add(texts.get(i));
        }

        assertThat(acknowledged).hasSize(rule == OnExists.KEEP ? 1 : 4).contains(new String(content("f"), UTF_8));
        assertThat(heldBytes()).isEqualTo(storedSize(3) * (rule == OnExists.VERSION ? 4 : 1));
        if (rule == OnExists.VERSION) {
            List<String> kept = new ArrayList<>(List.of(new String(content("f"), UTF_8)));
            for (int number = 1; number <= 3; number++) kept.add(new String(version("f", number), UTF_8));
            assertThat(kept).containsExactlyInAnyOrderElementsOf(texts);
        }
    }

    /** Returns the content of an old version of a file. */
    protected byte[] version(String name, int number) throws IOException {
        return content(Names.versionOf(name, number));
    }

    protected final Backend another() throws Exception {
        Backend more = connect();
        opened.add(more);
        return more;
    }

    protected final FileInfo stat(String name) throws IOException {
        return requireNonNull(backend.stat(name), name);
    }

    protected final void put(String name, byte[] content) throws IOException {
        assertThat(store(backend, OnExists.REPLACE, name, content)).isEqualTo(Committed.PLACED);
    }

    protected final byte[] content(String name) throws IOException {
        try (OpenFile file = backend.open(name)) {
            return read(file, 0, file.size());
        }
    }

    public static FileInfo file(long size) {
        return FileInfo.of(FileInfo.Kind.FILE, size, METADATA, "");
    }

    /** Returns a file that has arrived whole and is not yet committed. */
    public static Upload arrive(Backend backend, String name, byte[] content) throws IOException {
        Upload upload = backend.create(name, file(content.length));
        upload.begin(0);
        upload.write(0, new ByteBuffer[] {ByteBuffer.wrap(content)});
        upload.finish(content.length, METADATA);
        return upload;
    }

    public static Committed store(Backend backend, OnExists rule, String name, byte[] content) throws IOException {
        return backend.commit(List.of(arrive(backend, name, content)), rule).get(0);
    }

    /** Returns the names of all regular files. */
    public static List<String> files(Backend backend) throws IOException {
        List<String> names = new ArrayList<>();
        try (TreeWalker walker = new TreeWalker(backend)) {
            walker.enter("");
            for (Backend.Child child = walker.next(); child != null; child = walker.next()) {
                if (child.failure() != null) throw child.failure();
                FileInfo info = requireNonNull(child.info());
                if (info.isFolder()) walker.enter(child.name());
                else if (info.isFile()) names.add(child.name());
            }
        }
        return names;
    }

    public static byte[] read(RangeReader file, long position, long length) throws IOException {
        try (InputStream range = Channels.newInputStream(file.read(position, length))) {
            return range.readAllBytes();
        }
    }

    public static byte[] seeded(int length) {
        byte[] bytes = new byte[length];
        new SplittableRandom(length).nextBytes(bytes);
        return bytes;
    }
}
