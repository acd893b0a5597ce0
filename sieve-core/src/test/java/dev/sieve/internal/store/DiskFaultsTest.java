package dev.sieve.internal.store;

import static dev.sieve.BackendContract.METADATA;
import static dev.sieve.BackendContract.arrive;
import static dev.sieve.BackendContract.seeded;
import static dev.sieve.BackendContract.store;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sieve.OnExists;
import dev.sieve.SieveException;
import dev.sieve.internal.store.Backend.Committed;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskFaultsTest {
    @TempDir
    Path dir;

    @Test
    void aModeThatCannotBeSetIsAWarning() throws IOException {
        try (Backend view = InterceptedRoot.view(dir, call -> {
            if (call.method().equals("setMode")) throw new FileSystemException(null, null, "Operation not permitted");
            return call.real().call();
        })) {
            Committed warned = new Committed(true, null, "its mode could not be set: operation not permitted");
            assertThat(store(view, OnExists.REPLACE, "f", seeded(1))).isEqualTo(warned);
            Upload adopted = view.adopt("f", requireNonNull(view.stat("f")), METADATA);
            Upload folder = view.create("a", FileInfo.of(FileInfo.Kind.FOLDER, 0, METADATA, ""));
            assertThat(view.commit(List.of(adopted, folder), OnExists.REPLACE)).containsExactly(warned, warned);
        }
        assertThat(dir.resolve("f")).hasBinaryContent(seeded(1));
    }

    @Test
    void aSetgidFolderWhoseModeIsForbiddenKeepsItsBitAndGetsAWarning() throws IOException {
        Path shared = Files.setAttribute(Files.createDirectory(dir.resolve("a")), "unix:mode", 02777);
        // This is what systemd's RestrictSUIDSGID does.
        try (Backend view = InterceptedRoot.view(dir, call -> {
            if (call.is(Directory.class, "setMode") && ((int) call.arguments()[1] & 02000) != 0)
                throw new FileSystemException(null, null, "Operation not permitted");
            return call.real().call();
        })) {
            Upload folder = view.create("a", FileInfo.of(FileInfo.Kind.FOLDER, 0, METADATA, ""));
            assertThat(view.commit(List.of(arrive(view, "a/f", seeded(1)), folder), OnExists.REPLACE))
                    .containsExactly(
                            Committed.PLACED,
                            new Committed(true, null, "its mode could not be set: operation not permitted"));
        }
        assertThat(Files.getAttribute(shared, "unix:mode")).isEqualTo(042777);
    }

    @Test
    void aFolderThatCannotBeSyncedFailsWhatIsInItAndNothingElse() throws IOException {
        try (Backend view = InterceptedRoot.view(dir, call -> {
            if (call.is(Directory.class, "sync") && call.folder().endsWith("drop"))
                throw new AccessDeniedException(".");
            return call.real().call();
        })) {
            List<Upload> uploads = List.of(arrive(view, "drop/f", seeded(1)), arrive(view, "open/f", seeded(1)));
            List<Committed> results = view.commit(uploads, OnExists.REPLACE);
            assertThat(results.get(0).failure()).hasMessageContaining("cannot be synced");
            assertThat(results.get(1)).isEqualTo(Committed.PLACED);
        }
    }

    @Test
    void aFullDiskIsClearedOfDeadScratchFilesBeforeAWriteFails() throws IOException {
        Path dead = Files.createFile(dir.resolve(".sieve-00000000" + "a".repeat(24) + ".temp"));
        try (Backend view = InterceptedRoot.view(dir, call -> {
            if (!call.method().equals("write") || !Files.exists(dead))
                return call.real().call();
            // Half of it still fits.
            ByteBuffer content = ((ByteBuffer[]) call.arguments()[1])[0];
            int end = content.limit();
            content.limit(end / 2);
            call.real().call();
            content.limit(end);
            throw new DiskFullException("No space left on device");
        })) {
            assertThat(store(view, OnExists.REPLACE, "f", seeded(1 << 20))).isEqualTo(Committed.PLACED);
        }
        assertThat(dir.resolve("f")).hasBinaryContent(seeded(1 << 20));
    }

    @Test
    void nothingIsAcknowledgedWhileTheServedFolderIsAnother() throws IOException {
        Path served = dir.resolve("served");
        Backend backend = DiskBackend.serve(served, true);
        try (Backend view = backend.within("", Cancellation.NEVER)) {
            Upload underWay = arrive(view, "f", seeded(1));
            Files.move(served, dir.resolve("away"));
            assertStorageFailure(() -> backend.stat("f"));
            Files.createDirectory(served);
            assertStorageFailure(() -> view.commit(List.of(underWay), OnExists.REPLACE));
            assertStorageFailure(() -> backend.makeFolder("a"));
        }
        Files.delete(served);
        Files.move(dir.resolve("away"), served);
        assertThat(store(backend, OnExists.REPLACE, "f", seeded(1))).isEqualTo(Committed.PLACED);
    }

    @Test
    void anyFolderThatHasTheMarkerIsServedAndNoOther() throws IOException {
        Path served = dir.resolve("served");
        assertStorageFailure(() -> DiskBackend.serve(served, true, ".store"));
        assertThat(served).doesNotExist();
        Files.createDirectory(served);
        assertStorageFailure(() -> DiskBackend.serve(served, true, ".store"));
        Files.createFile(served.resolve(".store"));
        Backend backend = DiskBackend.serve(served, true, ".store");

        Files.move(served, dir.resolve("away"));
        Files.createDirectory(served);
        assertStorageFailure(() -> store(backend, OnExists.REPLACE, ".store", seeded(1)));
        Files.createFile(served.resolve(".store"));
        assertThat(store(backend, OnExists.REPLACE, "f", seeded(1))).isEqualTo(Committed.PLACED);
    }

    private static void assertStorageFailure(Syncs.Task task) {
        assertThatThrownBy(task::run)
                .isInstanceOfSatisfying(
                        SieveException.class, e -> assertThat(e.kind()).isEqualTo(SieveException.Kind.STORAGE));
    }
}
