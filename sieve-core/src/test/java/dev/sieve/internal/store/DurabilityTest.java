package dev.sieve.internal.store;

import static dev.sieve.BackendContract.METADATA;
import static dev.sieve.BackendContract.arrive;
import static dev.sieve.BackendContract.seeded;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sieve.OnExists;
import dev.sieve.internal.os.Platform;
import dev.sieve.internal.store.Backend.Committed;
import dev.sieve.internal.store.InterceptedRoot.Call;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Follows the system calls of real commits, and keeps account of what a power cut could still undo. */
class DurabilityTest {
    private static final int MANY = 3 * Syncs.FEW;

    @TempDir
    Path dir;

    private final Map<Path, Object> files = new HashMap<>();

    /** The open files with unsynced content, and the paths of unsynced folders and files. */
    private final Set<Object> unsynced = new HashSet<>();

    private final List<String> namedTooEarly = new ArrayList<>();
    private final List<String> syncs = new ArrayList<>();
    private boolean groups = true;
    private String lostSync = "";
    private String failingSync = "";

    private synchronized @Nullable Object follow(Call call) throws Exception {
        if (call.method().equals("openFileSystem") && !groups) return null;
        if (call.method().equals("sync")) return sync(call);
        Object result = call.real().call();
        if (call.method().equals("openFile")) files.put(call.folder().resolve(call.name(0)), requireNonNull(result));
        if (call.target() instanceof FileHandle && call.method().matches("write|set.*")) unsynced.add(call.target());
        if (call.is(Directory.class, "makeFolder")) unsynced.add(call.folder());
        if (call.is(Directory.class, "setMode") || call.is(Directory.class, "setModified")) {
            unsynced.add(call.folder().resolve(call.name(0)));
        }
        if (call.is(Directory.class, "rename")) {
            Object file = requireNonNull(files.remove(call.folder().resolve(call.name(0))));
            files.put(call.folder().resolve(call.name(1)), file);
            if (!Names.isReserved(call.name(1)) && unsynced.contains(file)) namedTooEarly.add(call.name(1));
            unsynced.add(call.folder());
        }
        return result;
    }

    private @Nullable Object sync(Call call) throws Exception {
        String kind =
                call.target() instanceof FileHandle ? "file" : call.target() instanceof Directory ? "name" : "all";
        syncs.add(kind);
        if (kind.equals(failingSync)) throw new FileSystemException(null, null, "Input/output error");
        if (kind.equals(lostSync)) return null;
        if (kind.equals("all")) unsynced.clear();
        if (kind.equals("name"))
            unsynced.remove(call.folder().resolve(call.name(0)).normalize());
        if (kind.equals("file") && call.arguments()[0].equals(true)) unsynced.remove(call.target());
        return null;
    }

    private Backend view() {
        return InterceptedRoot.view(dir, this::follow);
    }

    private void assumeGroups() throws IOException {
        assumeTrue(Platform.bindingsAllowed() && Linux.AVAILABLE, "this needs the bindings to Linux");
        try (Directory folder = LinuxDirectory.open(dir);
                Directory.FileSystemHandle whole = folder.openFileSystem()) {
            assumeTrue(whole != null, "this needs a file system that can be synced as a whole");
        }
    }

    private static List<Committed> store(Backend view, int count, int folders) throws IOException {
        List<Upload> uploads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            uploads.add(arrive(view, "a/" + i % folders + "/" + i, seeded(i % 40 == 0 ? 300_000 : 10)));
        }
        Upload folder = view.create("a", FileInfo.of(FileInfo.Kind.FOLDER, 0, METADATA, ""));
        uploads.add(folder);
        return view.commit(uploads, OnExists.REPLACE);
    }

    @ParameterizedTest
    @CsvSource({"3, 1, true", "96, 1, true", "96, 96, true", "96, 96, false"})
    void contentIsSyncedBeforeItsNameAndFoldersBeforeTheResult(int count, int folders, boolean grouped)
            throws IOException {
        groups = grouped;
        try (Backend view = view()) {
            assertThat(store(view, count, folders)).containsOnly(Committed.PLACED);
            assertThat(namedTooEarly).isEmpty();
            assertThat(unsynced).isEmpty();
        }
        if (count < Syncs.FEW || !grouped) assertThat(syncs).doesNotContain("all");
    }

    @Test
    void manyFilesShareOneSyncBeforeTheirNamesAndOneAfter() throws IOException {
        assumeGroups();
        try (Backend view = view()) {
            store(view, MANY, MANY);
        }
        assertThat(Collections.frequency(syncs, "all")).isEqualTo(2);
        assertThat(syncs).doesNotContain("name").hasSizeLessThan(Syncs.FEW + 5);
    }

    @ParameterizedTest
    @CsvSource({"file, 3", "name, 3", "all, 96"})
    void noKindOfSyncCanBeLeftOutOrFailUnnoticed(String kind, int count) throws IOException {
        if (kind.equals("all")) assumeGroups();
        lostSync = kind;
        try (Backend view = view()) {
            store(view, count, 1);
        }
        assertThat(unsynced).isNotEmpty();

        failingSync = kind;
        try (Backend view = view()) {
            assertThat(store(view, count, 1).get(count - 1).failure()).hasMessage("Input/output error");
        }
    }

    @Test
    void afterAFailedGroupItsFilesFailAndLaterOnesSyncAlone() throws IOException {
        assumeGroups();
        try (Backend view = view()) {
            List<Upload> uploads = new ArrayList<>();
            for (int i = 0; i < MANY; i++) uploads.add(arrive(view, "f" + i, seeded(1)));
            failingSync = "all";
            view.commit(uploads.subList(0, MANY - 1), OnExists.REPLACE);
            failingSync = "";

            assertThat(view.commit(uploads.subList(MANY - 1, MANY), OnExists.REPLACE)
                            .get(0)
                            .placed())
                    .isFalse();
            assertThat(store(view, MANY, 1)).containsOnly(Committed.PLACED);
            assertThat(namedTooEarly).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({"1, true", "96, true", "96, false"})
    void whatACrashedServerLeftIsSyncedBeforeItCountsAsUnchanged(int count, boolean grouped) throws IOException {
        groups = grouped;
        Path folder = Files.createDirectory(dir.resolve("a"));
        unsynced.addAll(List.of(dir, folder));
        try (Backend view = view()) {
            List<Upload> adopted = new ArrayList<>();
            for (int i = 0; i < count; i++) {
                unsynced.add(Files.createFile(folder.resolve("f" + i)));
                FileInfo found = requireNonNull(view.stat("a/f" + i));
                adopted.add(view.adopt("a/f" + i, found, found.metadata()));
            }
            assertThat(view.commit(adopted, OnExists.REPLACE)).containsOnly(Committed.PLACED);
            assertThat(unsynced).isEmpty();
        }
    }

    @Test
    void anUnchangedFileNeedsNoSyncIfItIsOldOrAnEarlierSyncCoveredIt() throws IOException {
        assumeGroups();
        Instant now = Instant.now();
        try (Backend view = view()) {
            assertThat(syncsToAdopt(view, now.minus(Duration.ofDays(1)))).isZero();
            assertThat(syncsToAdopt(view, METADATA.modified()))
                    .as("a time that a sender chose")
                    .isPositive();
            assertThat(syncsToAdopt(view, now.minusSeconds(60))).isPositive();
            store(view, MANY, 1);
            assertThat(syncsToAdopt(view, now.minusSeconds(60))).isZero();
            assertThat(syncsToAdopt(view, Instant.now())).isPositive();
        }
    }

    private int syncsToAdopt(Backend view, Instant changed) throws IOException {
        Files.write(dir.resolve("f"), new byte[0]);
        syncs.clear();
        FileInfo found = new FileInfo(FileInfo.Kind.FILE, 0, METADATA, "", changed, null);
        assertThat(view.commit(List.of(view.adopt("f", found, METADATA)), OnExists.REPLACE))
                .containsOnly(Committed.PLACED);
        return syncs.size();
    }
}
