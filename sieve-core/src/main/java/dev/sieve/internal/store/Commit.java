package dev.sieve.internal.store;

import dev.sieve.OnExists;
import dev.sieve.SieveException;
import dev.sieve.internal.os.Workers;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** Gives one batch of uploads their names, and makes those durable. */
final class Commit {
    private static final int MAX_VERSIONS = 100_000;

    /** Two clients that store one name must not both take the same old file for their predecessor. */
    private static final List<Object> LOCKS =
            Stream.generate(Object::new).limit(64).toList();

    private final OnExists onExists;
    private final Syncs syncs;
    private final Set<String> folderNames = new HashSet<>();
    private final List<Syncs.Task> tasks = new ArrayList<>();

    Commit(OnExists onExists, Syncs syncs) {
        this.onExists = onExists;
        this.syncs = syncs;
    }

    List<Backend.Committed> run(List<Upload> uploads) throws IOException {
        List<Backend.Committed> results = new ArrayList<>();
        for (Upload upload : uploads) {
            try {
                results.add(((DiskUpload) upload).place(this) ? Backend.Committed.PLACED : Backend.Committed.KEPT_OLD);
            } catch (SieveException wholeBackend) {
                throw wholeBackend;
            } catch (IOException e) {
                upload.abandon(false);
                results.add(Backend.Committed.failed(e));
            }
        }
        List<Future<?>> waits = new ArrayList<>();
        for (Syncs.Task task : tasks) waits.add(syncs.soon(task));
        for (Future<?> wait : waits) {
            try {
                Workers.await(wait);
            } catch (NoSuchFileException moved) {
                // Whatever works through the folder, such as a hook, has moved it on.
            } catch (IOException e) {
                results.replaceAll(result -> result.placed() ? Backend.Committed.failed(e) : result);
            }
        }
        return results;
    }

    /** Notes that a folder's entries or metadata have changed. Its parents count too, since they may be new. */
    void syncFolder(Folders folders, String folder) {
        for (String name : folders.lineage(folder)) {
            if (!folderNames.add(name)) return;
            tasks.add(() -> {
                try (Directory directory = folders.openInRoot(name)) {
                    directory.sync(Directory.SELF);
                }
            });
        }
    }

    void syncFile(DiskUpload upload) {
        tasks.add(() -> {
            try (Directory folder = upload.parent()) {
                folder.sync(Names.last(upload.name));
            } catch (AccessDeniedException unreadable) {
                // A file that cannot be opened cannot be synced.
            }
        });
    }

    /** Moves a finished file or link to its name in one step. Returns false if the name keeps its old file. */
    boolean rename(DiskUpload upload, String finished) throws IOException {
        syncFolder(upload.folders, Names.parent(upload.name));
        String name = Names.last(upload.name);
        try (Directory folder = upload.parent()) {
            if (onExists == OnExists.REPLACE) {
                folder.rename(finished, name);
                return true;
            }
            synchronized (LOCKS.get(Math.floorMod(name.hashCode(), LOCKS.size()))) {
                FileInfo old = folder.stat(name);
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
