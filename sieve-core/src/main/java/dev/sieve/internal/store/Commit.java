package dev.sieve.internal.store;

import dev.sieve.OnExists;
import dev.sieve.SieveException;
import dev.sieve.internal.os.Workers;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives one batch of uploads their names, and makes those durable. A file's content is synced before it is renamed, and
 * its folder afterwards.
 */
final class Commit {
    private static final int MAX_VERSIONS = 100_000;

    /** Two clients that store one name, however spelled, must not both take the same old file for their predecessor. */
    private static final List<Object> LOCKS =
            Stream.generate(Object::new).limit(64).toList();

    final Instant start = Instant.now();

    private final Folders folders;
    private final OnExists onExists;
    private final Syncs syncs;

    /** The folders to sync, by their names in the root. */
    private final Set<String> changedFolders = new HashSet<>();

    private final List<DiskUpload> adoptedFiles = new ArrayList<>();
    private @Nullable String lastFolder;

    Commit(Folders folders, OnExists onExists, Syncs syncs) {
        this.folders = folders;
        this.onExists = onExists;
        this.syncs = syncs;
    }

    List<Backend.Committed> run(List<Upload> uploads) throws SieveException {
        List<Backend.Committed> results = new ArrayList<>();
        for (Upload each : uploads) {
            DiskUpload upload = (DiskUpload) each;
            try {
                results.add(
                        upload.place(this) ? new Backend.Committed(true, null, upload.warning) : Backend.Committed.KEPT_OLD);
            } catch (SieveException wholeBackend) {
                throw wholeBackend;
            } catch (IOException e) {
                upload.abandon(false);
                results.add(Backend.Committed.failed(e));
            }
        }
        for (Future<?> sync : startSyncs()) {
            try {
                Workers.await(sync);
            } catch (SieveException wholeBackend) {
                throw wholeBackend;
            } catch (NoSuchFileException moved) {
                // Whatever works through the folder, such as a hook, has moved it on.
            } catch (AccessDeniedException unreadable) {
                String warning =
                        "its folder cannot be read, so its name could not be synced and a power cut may undo it";
                results.replaceAll(result -> result.placed() ? new Backend.Committed(true, null, warning) : result);
            } catch (IOException e) {
                results.replaceAll(result -> result.placed() ? Backend.Committed.failed(e) : result);
            }
        }
        return results;
    }

    /** Notes that a folder's entries or metadata have changed. Its parents count too, since they may be new. */
    void syncFolder(String folder) {
        if (!folder.equals(lastFolder)) changedFolders.addAll(folders.lineage(folder));
        lastFolder = folder;
    }

    void syncFile(DiskUpload adopted) {
        adoptedFiles.add(adopted);
    }

    private List<Future<?>> startSyncs() {
        boolean many = changedFolders.size() + adoptedFiles.size() > Syncs.FEW;
        Set<Volume> volumes = new HashSet<>();
        List<Syncs.Task> tasks = new ArrayList<>();
        for (DiskUpload file : adoptedFiles) {
            if (many && joins(file.volume, volumes)) continue;
            tasks.add(() -> {
                try (Directory folder = file.parent()) {
                    folder.sync(Names.last(file.name));
                }
            });
        }
        for (String name : changedFolders) {
            if (many && joins(volumeOf(name), volumes)) continue;
            tasks.add(() -> {
                try (Directory folder = folders.openInRoot(name)) {
                    folder.sync(Directory.SELF);
                }
            });
        }
        for (Volume volume : volumes) tasks.add(() -> volume.sync(volume.noteChange()));
        List<Future<?>> started = new ArrayList<>();
        for (Syncs.Task task : tasks) started.add(syncs.soon(task));
        return started;
    }

    private static boolean joins(@Nullable Volume volume, Set<Volume> volumes) {
        if (volume == null || !volume.isWorthwhile()) return false;
        volumes.add(volume);
        return true;
    }

    private @Nullable Volume volumeOf(String nameInRoot) {
        try (Directory folder = folders.openInRoot(nameInRoot)) {
            return syncs.volumeOf(folder);
        } catch (IOException reportedByItsOwnSync) {
            return null;
        }
    }

    /** Moves a finished file or link to its name in one step. Returns false if the name keeps its old file. */
    boolean rename(DiskUpload upload, String finished) throws IOException {
        syncFolder(Names.parent(upload.name));
        String name = Names.last(upload.name);
        try (Directory folder = upload.parent()) {
            Spellings spellings = upload.spellings;
            if (onExists == OnExists.REPLACE && spellings == null) {
                folder.rename(finished, name);
                return true;
            }
            synchronized (LOCKS.get(Math.floorMod(Spellings.fold(name).hashCode(), LOCKS.size()))) {
                upload.checkSpelling();
                if (spellings != null) spellings.add(upload.name);
                FileInfo old = onExists == OnExists.REPLACE ? null : folder.stat(name);
                if (old != null && onExists == OnExists.KEEP) {
                    folder.remove(finished, false);
                    return false;
                }
                if (old != null && !old.isFolder()) keepVersion(folder, name);
                folder.rename(finished, name);
                return true;
            }
        }
    }

    private static void keepVersion(Directory folder, String name) throws IOException {
        int number = 1;
        while (folder.stat(Names.versionOf(name, number)) != null) {
            if (++number > MAX_VERSIONS) throw new IOException("it has " + MAX_VERSIONS + " versions; remove some");
        }
        try {
            folder.makeHardLink(Names.versionOf(name, number), name); // This way the name is never without a file.
        } catch (FileAlreadyExistsException takenByAnotherProcess) {
            throw takenByAnotherProcess;
        } catch (FileSystemException | UnsupportedOperationException noHardLinks) {
            folder.rename(name, Names.versionOf(name, number));
        }
    }
}
