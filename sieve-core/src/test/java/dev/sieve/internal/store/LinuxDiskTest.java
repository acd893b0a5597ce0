package dev.sieve.internal.store;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sieve.OnExists;
import dev.sieve.internal.os.Platform;
import dev.sieve.internal.os.Workers;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinuxDiskTest extends DiskContract {
    @TempDir
    Path outside;

    @Override
    protected Backend connect() throws IOException {
        assumeTrue(Platform.bindingsAllowed() && Linux.AVAILABLE, "this needs the bindings to Linux");
        return DiskBackend.serve(dir, false);
    }

    @Test
    void descriptorsAndPathsDescribeAFileAlike() throws Exception {
        put("a/f", seeded(3));
        Files.createSymbolicLink(dir.resolve("link"), Path.of("a/é"));
        for (String name : List.of("", "a", "a/f", "link")) {
            assertThat(DiskBackend.at(dir).stat(name)).isEqualTo(stat(name));
        }
    }

    @Test
    void holesAreFoundWhicheverWayAFileWasOpened() throws Exception {
        try (RandomAccessFile sparse = new RandomAccessFile(dir.resolve("f").toFile(), "rw")) {
            sparse.seek(LARGE);
            sparse.write(1);
        }
        try (OpenFile file = backend.open("f");
                OpenFile byPath = DiskFile.open(new PortableDirectory(dir), "f")) {
            assertThat(file.nextData(0)).isEqualTo(byPath.nextData(0)).isEqualTo(LARGE);
            assertThat(file.nextHole(LARGE)).isEqualTo(byPath.nextHole(LARGE)).isEqualTo(LARGE + 1);
            assertThat(requireNonNull(file.channel()).size()).isEqualTo(LARGE + 1);
        }
    }

    @Test
    void anOpenFileIsDescribedWhateverBecomesOfItsName() throws Exception {
        put("f", seeded(1));
        try (OpenFile file = DiskBackend.withDescriptorsAt(dir).open("f")) {
            Files.write(Files.move(dir.resolve("f"), dir.resolve("g")), seeded(2));
            assertThat(file.infoNow()).isEqualTo(stat("g"));
        }
    }

    @Test
    void openingWaitsForAWriteThatIsInProgress() throws Exception {
        assumeTrue(
                Set.of("ext4", "xfs", "btrfs", "tmpfs")
                        .contains(Files.getFileStore(dir).type()),
                "this needs a local disk");
        int size = 32 << 20;
        ByteBuffer ones = ByteBuffer.allocateDirect(size).put(0, (byte) 1).put(size - 1, (byte) 1);
        Path path = Files.write(dir.resolve("f"), new byte[size]);
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            ByteBuffer mapped = channel.map(FileChannel.MapMode.READ_ONLY, 0, size);
            Future<?> writing = Syncs.inBackground(() -> channel.write(ones, 0));
            while (!writing.isDone() && mapped.get(0) == 0) Thread.onSpinWait();
            try (OpenFile file = backend.open("f")) {
                assertThat(read(file, size - 1, 1)).containsExactly(1);
            }
            Workers.await(writing);
        }
    }

    @ParameterizedTest
    @CsvSource({"4.18.0-553.el8, false", "5.7.19, false", "5.8.0, true", "5.10.0-28-amd64, true", "10.1, true"})
    void onlyAKernelThatReportsErrorsSyncsInGroups(String version, boolean reports) {
        assertThat(LinuxDirectory.syncfsReportsErrors(version)).isEqualTo(reports);
    }

    @Test
    void aKernelWithoutStatxIsNoticed() {
        long noSuchCall = 100_000;
        assertThat(Linux.describesRoot(noSuchCall)).isFalse();
    }

    @Test
    void aClosedFileCannotReadTheNextOwnerOfItsDescriptor() throws Exception {
        put("f", seeded(1));
        OpenFile closed = backend.open("f");
        closed.close();
        try (OpenFile next = backend.open("f")) {
            closed.close();
            assertThatThrownBy(() -> read(closed, 0, 1)).isInstanceOf(ClosedChannelException.class);
            assertThat(read(next, 0, 1)).isEqualTo(seeded(1));
        }
    }

    @Test
    void aViewKeepsFewDescriptorsAndNoneOnceItIsClosed() throws Exception {
        try (Backend view = backend.within("", Cancellation.NEVER)) {
            for (int i = 0; i < 100; i++) view.create("a/" + i + "/f", file(LARGE));
            assertThat(openDescriptors()).isLessThanOrEqualTo(Folders.USUAL_CACHE_SIZE + 1);
            store(view, OnExists.REPLACE, "a/f", seeded(LARGE));
            assertThat(files(view)).containsExactly("a/f");
        }
        assertThat(openDescriptors()).isZero();
    }

    @Test
    void aFolderThatIsMovedAfterTheRenameIsSyncedAllTheSameAndFewStayOpen() throws Exception {
        Set<Object> unsynced = ConcurrentHashMap.newKeySet();
        AtomicLong mostOpen = new AtomicLong();
        try (Backend view = InterceptedRoot.view(dir, call -> {
            if (call.method().equals("openFileSystem")) return null;
            Object result = call.real().call();
            if (call.is(Directory.class, "sync")) unsynced.remove(((Directory) call.target()).identity());
            if (call.is(Directory.class, "rename")) {
                unsynced.add(((Directory) call.target()).identity());
                Files.move(call.folder(), Path.of(call.folder() + " moved"));
                mostOpen.accumulateAndGet(openDescriptors(), Math::max);
            }
            return result;
        })) {
            List<Upload> uploads = new ArrayList<>();
            for (int i = 0; i < 4 * Syncs.FEW; i++) uploads.add(arrive(view, i + "/f", seeded(1)));
            assertThat(view.commit(uploads, OnExists.REPLACE)).containsOnly(Backend.Committed.PLACED);
        }
        assertThat(unsynced).isEmpty();
        assertThat(mostOpen.get()).isBetween(1L, 2L * Syncs.FEW);
        assertThat(openDescriptors()).isZero();
    }

    private long openDescriptors() throws IOException {
        long count = 0;
        try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(Path.of("/proc/self/fd"))) {
            for (Path descriptor : descriptors) {
                try {
                    if (Files.readSymbolicLink(descriptor).startsWith(dir.toRealPath())) count++;
                } catch (NoSuchFileException closedByAnotherThread) {
                    // It was not one of this test's.
                }
            }
        }
        return count;
    }

    @Test
    void aLinkThatIsSwappedInBetweenTwoStepsLeadsNothingOutside() throws Exception {
        Files.writeString(outside.resolve("f"), "private");
        for (int swapAt = 0; swapAt < 4; swapAt++) {
            String folder = "a" + swapAt;
            try (Backend view = backend.within("", Cancellation.NEVER)) {
                Upload upload = view.create(folder + "/f", file(LARGE));
                List<Syncs.Task> steps = new ArrayList<>(List.of(
                        () -> upload.begin(0),
                        () -> upload.write(0, new ByteBuffer[] {ByteBuffer.allocate(1)}),
                        () -> upload.finish(1, METADATA),
                        () -> view.commit(List.of(upload), OnExists.VERSION)));
                steps.add(swapAt, () -> {
                    Files.move(dir.resolve(folder), dir.resolve(folder + " moved"));
                    Files.createSymbolicLink(dir.resolve(folder), outside);
                });
                for (Syncs.Task step : steps) step.run();
                assertThatThrownBy(() -> view.open(folder + "/f")).isInstanceOf(ForbiddenNameException.class);
            }
            assertThat(outside.toFile().list()).containsExactly("f");
            assertThat(outside.resolve("f")).hasContent("private");
        }
    }

    @Test
    void linksThatComeAndGoDuringATransferLeadNothingOutside() throws Exception {
        Files.writeString(outside.resolve("f"), "private");
        FileInfo before = DiskBackend.at(outside).stat("f");
        put("folder/f", seeded(1));
        FileInfo inside = stat("folder/f");
        Files.createSymbolicLink(dir.resolve("link"), outside);
        AtomicBoolean done = new AtomicBoolean();
        Future<?> swapper = Syncs.inBackground(() -> {
            while (!done.get()) {
                for (Path each : List.of(dir.resolve("folder"), dir.resolve("link"))) {
                    Files.move(each, dir.resolve("a"), StandardCopyOption.ATOMIC_MOVE);
                    Files.move(dir.resolve("a"), each, StandardCopyOption.ATOMIC_MOVE);
                }
            }
        });
        try {
            for (int reads = 0; reads < 50 && !swapper.isDone(); ) {
                try (Backend view = backend.within("a", Cancellation.NEVER);
                        OpenFile file = view.open("f")) {
                    assertThat(read(file, 0, file.size())).isEqualTo(seeded(1));
                    reads++;
                    Upload adopted = view.adopt("f", inside, new FileInfo.Metadata(0666, Instant.EPOCH));
                    view.commit(List.of(adopted, arrive(view, "g", seeded(2))), OnExists.REPLACE);
                } catch (NoSuchFileException | ForbiddenNameException swapped) {
                    // The name was free or a link just then.
                }
            }
        } finally {
            done.set(true);
        }
        Workers.await(swapper);
        assertThat(outside.toFile().list()).containsExactly("f");
        assertThat(DiskBackend.at(outside).stat("f")).isEqualTo(before);
    }
}
