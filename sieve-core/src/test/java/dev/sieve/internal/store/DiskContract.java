package dev.sieve.internal.store;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sieve.BackendContract;
import dev.sieve.OnExists;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.text.RawText;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a folder does beyond the contract, whether it is reached through descriptors or paths. */
abstract class DiskContract extends BackendContract {
    @TempDir
    Path dir;

    @Override
    protected long heldBytes() throws IOException {
        try (Stream<Path> paths = Files.walk(dir)) {
            return paths.filter(Files::isRegularFile)
                    .mapToLong(path -> path.toFile().length())
                    .sum();
        }
    }

    @Test
    void anInterruptedFileIsResumedUnderTheReleasedName() throws Exception {
        byte[] content = seeded(LARGE);
        start("a/f", content, CHUNK).abandon(true);
        // This is the start of the SHA-256 of "f".
        Path partial = dir.resolve("a/.sieve-252f10c83610ebca1a059c0bae8255eb.part");
        assertThat(partial).hasBinaryContent(Arrays.copyOf(content, CHUNK));
        assertThat(Files.getPosixFilePermissions(partial)).isEqualTo(PosixFilePermissions.fromString("rw-------"));

        resume("a/f", content, CHUNK);
        assertThat(dir.resolve("a").toFile().list()).containsExactly("f");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPlantedPartialFileIsNeitherWrittenNorRead(boolean linked) throws Exception {
        Path planted = Files.write(dir.resolve(TempNames.partialFor("f")), seeded(CHUNK));
        if (linked) {
            Files.createLink(dir.resolve("other"), planted);
        } else {
            assumeTrue(Files.getAttribute(planted, "unix:uid").equals(0), "only root can make another user's files");
            Files.setAttribute(planted, "unix:uid", 65534);
        }

        start("f", seeded(LARGE), 2 * CHUNK).abandon(false);

        assertThat(planted).hasBinaryContent(seeded(CHUNK));
    }

    @Test
    void aFinishedFileThatWasNeverCommittedCanBeResumed() throws Exception {
        byte[] content = seeded(LARGE);
        arrive(backend, "f", content).abandon(true);

        resume("f", content, LARGE);
    }

    @Test
    void aRetryTakesOverTheFileOfItsStalledAttempt() throws Exception {
        byte[] content = seeded(LARGE);
        Upload stalled = start("f", content, 2 * CHUNK);
        Upload stalledStream = startStream("g");

        Upload retry = backend.create("f", file(LARGE));
        assertThat(requireNonNull(retry.partial()).size()).isEqualTo(2 * CHUNK);
        Upload streamRetry = startStream("g");
        assertThat(heldBytes()).isEqualTo(2 * CHUNK + LARGE);
        for (Upload displaced : List.of(stalled, stalledStream)) {
            assertThatThrownBy(() -> displaced.finish(0, METADATA)).hasMessageContaining("has taken over");
            displaced.abandon(false);
        }
        streamRetry.abandon(true);
        retry.abandon(true);
        resume("f", content, 2 * CHUNK);
        assertThat(dir.toFile().list()).containsExactly("f");
    }

    @Test
    void anotherSourceOfTheSameNameDisplacesNothing() throws Exception {
        byte[] longer = seeded(LARGE + 1);
        Upload other = start("f", longer, 2 * CHUNK);

        resume("f", Arrays.copyOf(longer, LARGE), 2 * CHUNK);
        other.write(2 * CHUNK, new ByteBuffer[] {ByteBuffer.allocate(1)});
        other.abandon(true);
        assertThat(dir.toFile().list()).containsExactly("f");
    }

    @Test
    void aLargeScratchFileIsSweptAsSoonAsItsWriterHasDied() throws Exception {
        Upload live = startStream("f");
        String liveName = requireNonNull(dir.toFile().list())[0];
        // A dead writer's file has the same kind of name, and neither a claim nor a lock.
        Files.createFile(dir.resolve(liveName.substring(0, 15) + "a".repeat(24) + ".temp"));
        String released = ".sieve-" + "b".repeat(32) + ".temp";
        Files.createFile(dir.resolve(released));
        String others = ".sieve-00000000" + "c".repeat(24) + ".temp";
        try (FileChannel other = FileChannel.open(Files.createFile(dir.resolve(others)), StandardOpenOption.WRITE)) {
            assertThat(other.lock().isValid()).isTrue();
            backend.sweep("", 1, Duration.ofDays(1));
        }

        assertThat(dir.toFile().list()).containsExactlyInAnyOrder(liveName, released, others);
        live.abandon(false);
    }

    @Test
    void aFolderThatIsToBeDeletedLosesTheScratchFilesOfAKilledProcessAtOnce() throws Exception {
        Upload live = start("f", seeded(100), 50);
        String liveName = requireNonNull(dir.toFile().list())[0];
        Path left = Files.createFile(dir.resolve(".sieve-" + "b".repeat(32) + ".temp"));

        backend.sweep("", 1, Duration.ZERO);
        assertThat(left).exists();
        backend.sweep("", 1, Duration.ofDays(-1));

        assertThat(dir.toFile().list()).containsExactly(liveName);
        live.abandon(false);
    }

    @Test
    void aFileThatTwoSessionsStoreAtOnceLeavesNoVersionOfItself() throws Exception {
        byte[] content = seeded(100_000);
        byte[] different = content.clone();
        different[different.length - 1]++;

        for (byte[] each : List.of(content, content, different)) {
            Upload upload = start("f", each, each.length);
            upload.finish(each.length, METADATA);
            assertThat(backend.commit(List.of(upload), OnExists.VERSION).get(0).placed())
                    .isTrue();
        }

        assertThat(dir.toFile().list()).containsExactlyInAnyOrder("f", "f.~1~");
        assertThat(dir.resolve("f")).hasBinaryContent(different);
        assertThat(dir.resolve("f.~1~")).hasBinaryContent(content);
    }

    private Upload startStream(String name) throws IOException {
        Upload upload = backend.create(name, FileInfo.of(FileInfo.Kind.STREAM, -1, METADATA, ""));
        upload.begin(0);
        upload.write(0, new ByteBuffer[] {ByteBuffer.allocate(LARGE)});
        return upload;
    }

    @Test
    void aSweepRemovesOldPartialFilesDownToItsDepth() throws Exception {
        put("a/kept", seeded(1));
        for (String name : List.of("f", "a/f", "a/b/f"))
            start(name, seeded(LARGE), 100).abandon(true);

        backend.sweep("", Integer.MAX_VALUE, Duration.ofDays(1));
        assertThat(heldBytes()).isEqualTo(301);
        backend.sweep("a", 1, Duration.ofDays(-1));
        assertThat(heldBytes()).isEqualTo(201);
        backend.sweep("", Integer.MAX_VALUE, Duration.ofDays(-1));
        assertThat(heldBytes()).isEqualTo(1);
    }

    @Test
    void aFolderThatIsOfferedTwiceStaysOpenUntilItsLastCommit() throws Exception {
        FileInfo folder = FileInfo.of(FileInfo.Kind.FOLDER, 0, new FileInfo.Metadata(0555, METADATA.modified()), "");
        Upload first = backend.create("a", folder);
        Upload second = backend.create("a", folder);

        backend.commit(List.of(first), OnExists.REPLACE);
        assertThat(stat("a").metadata().mode()).isEqualTo(0700);
        backend.commit(List.of(second), OnExists.REPLACE);
        assertThat(stat("a").metadata()).isEqualTo(folder.metadata());
    }

    @Test
    void oneFailureLeavesTheRestOfItsBatchAlone() throws Exception {
        List<Upload> uploads = List.of(arrive(backend, "a", seeded(1)), arrive(backend, "b", seeded(2)));
        Files.createDirectories(dir.resolve("a/in the way"));

        List<Backend.Committed> results = backend.commit(uploads, OnExists.REPLACE);
        assertThat(Causes.of(requireNonNull(results.get(0).failure()))).isEqualTo("is a directory");
        assertThat(results.get(1)).isEqualTo(Backend.Committed.PLACED);
        assertThat(heldBytes()).isEqualTo(2);
    }

    @Test
    void aFileInTheWayIsNamed() throws Exception {
        put("a/b", seeded(1));
        assertThatThrownBy(() -> backend.makeFolder("a/b/c"))
                .extracting(Causes::of)
                .isEqualTo("a/b is a file, not a folder");
    }

    @Test
    void namesKeepBytesThatAreNotUtf8() throws Exception {
        String name = RawText.decode(new byte[] {'a', (byte) 0xff, '/', (byte) 0xe9});
        put(name, seeded(1));
        assertThat(files(backend)).containsExactly(name);
    }

    @Test
    void dotsLeadNowhere() {
        for (String name : List.of("..", "../x", "a/../../x")) {
            assertThatThrownBy(() -> put(name, seeded(1)), name).isInstanceOf(ForbiddenNameException.class);
        }
    }

    final Upload start(String name, byte[] content, int bytes) throws IOException {
        Upload upload = backend.create(name, file(content.length));
        assertThat(upload.partial()).isNull();
        upload.begin(0);
        upload.write(0, new ByteBuffer[] {ByteBuffer.wrap(content, 0, bytes)});
        return upload;
    }

    final void resume(String name, byte[] content, int held) throws IOException {
        Upload upload = backend.create(name, file(content.length));
        OpenFile partial = requireNonNull(upload.partial());
        assertThat(read(partial, 0, partial.size())).isEqualTo(Arrays.copyOf(content, held));
        upload.begin(held - 1);
        upload.write(held - 1, new ByteBuffer[] {ByteBuffer.wrap(content, held - 1, content.length - held + 1)});
        upload.finish(content.length, METADATA);
        assertThat(backend.commit(List.of(upload), OnExists.REPLACE)).containsExactly(Backend.Committed.PLACED);
        assertThat(content(name)).isEqualTo(content);
    }
}
