package dev.sieve.internal.store;

import dev.sieve.OnExists;
import dev.sieve.SieveException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives one batch of uploads their names, and makes those durable. A file's content is synced before it is renamed, and
 * its folder afterwards.
 */
final class Commit {
    private static final int MAX_VERSIONS = 100_000;
    private static final int COMPARED_BYTES = 64 * 1024;

    /** Two clients that store one name, however spelled, must not both take the same old file for their predecessor. */
    private static final List<Object> LOCKS =
            Stream.generate(Object::new).limit(64).toList();

    final Instant start = Instant.now();

    private final Folders folders;
    private final OnExists onExists;
    private final PendingSyncs pending;
    private @Nullable String lastFolder;

    Commit(Folders folders, OnExists onExists, Syncs syncs) {
        this.folders = folders;
        this.onExists = onExists;
        pending = new PendingSyncs(syncs);
    }

    List<Backend.Committed> run(List<Upload> uploads) throws SieveException {
        try (pending) {
            List<Backend.Committed> results = placeAll(uploads);
            Map<String, IOException> failures = pending.finish();
            for (int i = 0; i < uploads.size() && !failures.isEmpty(); i++) {
                for (String path : folders.lineage(((DiskUpload) uploads.get(i)).name)) {
                    IOException failure = failures.get(path);
                    if (failure != null && results.get(i).placed()) results.set(i, Backend.Committed.failed(failure));
                }
            }
            return results;
        }
    }

    private List<Backend.Committed> placeAll(List<Upload> uploads) throws SieveException {
        List<Backend.Committed> results = new ArrayList<>();
        for (Upload each : uploads) {
            DiskUpload upload = (DiskUpload) each;
            try {
                results.add(
                        upload.place(this)
                                ? new Backend.Committed(true, null, upload.warning)
                                : Backend.Committed.KEPT_OLD);
            } catch (SieveException wholeBackend) {
                throw wholeBackend;
            } catch (IOException e) {
                upload.abandon(false);
                results.add(Backend.Committed.failed(e));
            }
        }
        return results;
    }

    /** Notes that a folder's entries or metadata have changed. Its parents count too, since they may be new. */
    void syncFolder(DiskUpload upload, String folder) throws IOException {
        List<String> paths = folder.equals(lastFolder) ? List.of(folders.inRoot(folder)) : folders.lineage(folder);
        for (String path : paths) syncByName(upload, path, path, Directory.SELF);
        lastFolder = folder;
    }

    void syncFile(DiskUpload adopted) throws IOException {
        String path = folders.inRoot(adopted.name);
        syncByName(adopted, path, Names.parent(path), Names.last(path));
    }

    private void syncByName(DiskUpload upload, String path, String folderInRoot, String name) throws IOException {
        try (Directory folder = folders.openInRoot(folderInRoot)) {
            pending.add(path, folder, name);
        } catch (NoSuchFileException moved) {
            if (upload.volume == null) throw moved;
            pending.add(upload.volume);
        }
    }

    /** Moves a finished file or link to its name in one step. Returns false if the name keeps its old file. */
    boolean rename(DiskUpload upload, String finished) throws IOException {
        String parent = Names.parent(upload.name);
        try (Directory folder = upload.parent()) {
            syncFolder(upload, parent);
            boolean placed = rename(upload, folder, finished);
            // The name may lead to another folder by now, and an early sync may have come before the rename.
            pending.add(folders.inRoot(parent), folder, Directory.SELF);
            return placed;
        }
    }

    private boolean rename(DiskUpload upload, Directory folder, String finished) throws IOException {
        String name = Names.last(upload.name);
        Spellings spellings = upload.spellings;
        boolean replaces = onExists == OnExists.REPLACE || upload.keepsNoVersion;
        if (replaces && spellings == null) {
            folder.rename(finished, name);
            return true;
        }
        synchronized (lockOf(name)) {
            upload.checkSpelling();
            if (spellings != null) spellings.add(upload.name);
            FileInfo old = replaces ? null : folder.stat(name);
            if (old != null && onExists == OnExists.KEEP) {
                folder.remove(finished, false);
                return false;
            }
            if (old != null
                    && !old.isFolder()
                    && !(upload instanceof FileUpload && isRepeat(folder, old, name, finished))) {
                String version = keepVersion(folder, name);
                if (!old.isFile() && folders.isServed()) SideRecords.move(folder, name, version);
            }
            folder.rename(finished, name);
            return true;
        }
    }

    /**
     * Says whether the old file is the very one that has just arrived again. A client that lost power may send it while
     * its earlier session, which still looks alive, is storing it too.
     */
    private static boolean isRepeat(Directory folder, FileInfo old, String name, String finished) throws IOException {
        FileInfo fresh = folder.stat(finished);
        if (fresh == null
                || !old.isFile()
                || old.size() != fresh.size()
                || !old.metadata().equals(fresh.metadata())) return false;
        try (DiskFile first = DiskFile.open(folder, name);
                DiskFile second = DiskFile.open(folder, finished)) {
            ByteBuffer one = ByteBuffer.allocate(COMPARED_BYTES);
            ByteBuffer other = ByteBuffer.allocate(COMPARED_BYTES);
            for (long at = 0; at < old.size(); at += COMPARED_BYTES) {
                int bytes = (int) Math.min(COMPARED_BYTES, old.size() - at);
                first.readFully(at, one.clear().limit(bytes));
                second.readFully(at, other.clear().limit(bytes));
                if (!one.flip().equals(other.flip())) return false;
            }
            return true;
        } catch (IOException cannotTell) {
            return false;
        }
    }

    /** Renames a file, link or folder to its next version, and returns that name. */
    static String retire(Directory folder, String name) throws IOException {
        synchronized (lockOf(name)) {
            String version = nextVersion(folder, name);
            folder.rename(name, version);
            return version;
        }
    }

    private static Object lockOf(String name) {
        return LOCKS.get(Math.floorMod(Spellings.fold(name).hashCode(), LOCKS.size()));
    }

    private static String nextVersion(Directory folder, String name) throws IOException {
        int number = 1;
        while (folder.stat(Names.versionOf(name, number)) != null) {
            if (++number > MAX_VERSIONS) throw new IOException("it has " + MAX_VERSIONS + " versions; remove some");
        }
        return Names.versionOf(name, number);
    }

    private static String keepVersion(Directory folder, String name) throws IOException {
        String version = nextVersion(folder, name);
        try {
            folder.makeHardLink(version, folder, name); // This way the name is never without a file.
        } catch (FileAlreadyExistsException takenByAnotherProcess) {
            throw takenByAnotherProcess;
        } catch (FileSystemException | UnsupportedOperationException noHardLinks) {
            folder.rename(name, version);
        }
        return version;
    }
}
