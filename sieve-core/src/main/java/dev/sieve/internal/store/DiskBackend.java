package dev.sieve.internal.store;

import dev.sieve.OnExists;
import dev.sieve.SieveException;
import dev.sieve.internal.os.Libc;
import dev.sieve.internal.text.Causes;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * The files under a folder. On Linux, whatever it writes or serves is reached through folder descriptors, so a link
 * that is swapped in cannot lead outside the root. Elsewhere, a local user who can write there is trusted.
 */
public final class DiskBackend implements Backend {
    /** Each resumed file stays open from its offer until its turn comes. */
    private static final int MAX_WAITING_RESUMES = 32;

    private final DiskRoot root;
    private final Folders folders;
    private final Cancellation cancellation;
    private final Syncs syncs = new Syncs();
    private final Semaphore resumeSlots = new Semaphore(MAX_WAITING_RESUMES);
    private final Map<String, Integer> folderOffers = new HashMap<>();
    private final boolean listsUnfinished;

    /** The backend itself lives long, so only its views keep folders open. */
    DiskBackend(DiskRoot root) {
        this(root, new Folders(root, "", 0), Cancellation.NEVER, false);
    }

    private DiskBackend(DiskRoot root, Folders folders, Cancellation cancellation, boolean listsUnfinished) {
        this.root = root;
        this.folders = folders;
        this.cancellation = cancellation;
        this.listsUnfinished = listsUnfinished;
    }

    /**
     * Returns a user's own folder without touching it. Links that lead to it are followed, and the empty path is the
     * current folder. It starts to use descriptors when it first writes, or when they are the quicker way to read.
     */
    public static DiskBackend at(Path root) {
        return new DiskBackend(new DiskRoot(root));
    }

    /** Returns a folder that strangers may use, and first makes it if that is wanted. */
    public static DiskBackend serve(Path folder, boolean create) throws SieveException {
        try {
            Path real = (create && !Files.isDirectory(folder) ? Files.createDirectories(folder) : folder).toRealPath();
            if (!Files.isDirectory(real)) throw new NotDirectoryException(null);
            DiskRoot root = new DiskRoot(real);
            root.preferDescriptors();
            return new DiskBackend(root);
        } catch (IOException e) {
            String cause = e instanceof FileAlreadyExistsException ? "not a folder" : Causes.of(e);
            throw new SieveException(
                    SieveException.Kind.USAGE, "cannot serve " + folder + ": " + cause, "name another folder", e);
        }
    }

    @Override
    public boolean can(Capability capability) {
        return true;
    }

    @Override
    public Backend within(String folder, Cancellation viewCancellation) {
        return new DiskBackend(root, folders.within(folder), viewCancellation, false);
    }

    @Override
    public @Nullable FileInfo stat(String name) throws IOException {
        folders.noteEntries(1);
        try (Directory folder = folders.open(Names.parent(name))) {
            return folder.stat(Folders.lastPart(name));
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    @Override
    public Listing list(String folder) throws IOException {
        return new DiskListing(folders, folder, listsUnfinished);
    }

    @Override
    public OpenFile open(String name) throws IOException {
        if (Libc.isLoaded()) root.preferDescriptors();
        try (Directory folder = folders.open(Names.parent(name))) {
            return DiskFile.open(folder, Folders.lastPart(name));
        } catch (FileSystemException e) {
            // A name that is too long for the file system is one that no file has.
            throw Names.isTooLong(name) ? new NoSuchFileException(name, null, e.getReason()) : e;
        }
    }

    @Override
    public void makeFolder(String name) throws IOException {
        root.preferDescriptors();
        folders.make(name, false).close();
    }

    @Override
    public Upload create(String name, FileInfo wanted) throws IOException {
        root.preferDescriptors();
        Folders.lastPart(name);
        if (wanted.isFolder()) return new FolderUpload(folders, name, wanted, folderOffers);
        makeFolder(Names.parent(name));
        if (wanted.isLink()) return new LinkUpload(folders, name, wanted);
        return new FileUpload(folders, name, wanted, syncs, resumeSlots);
    }

    @Override
    public Upload adopt(String name, FileInfo found, FileInfo.Metadata metadata) throws IOException {
        root.preferDescriptors();
        Folders.lastPart(name);
        return new AdoptedUpload(folders, name, found, metadata);
    }

    @Override
    public List<Committed> commit(List<Upload> uploads, OnExists onExists) throws IOException {
        try {
            return new Commit(onExists, syncs).run(uploads);
        } finally {
            for (Upload upload : uploads) upload.abandon(true);
            // Once the results are known, a hook may move the folders away.
            folders.forget();
        }
    }

    @Override
    public void remove(String name, FileInfo expected) throws IOException {
        try (Directory folder = folders.open(Names.parent(name))) {
            FileInfo found = folder.stat(Folders.lastPart(name));
            if (found == null) throw new NoSuchFileException(name);
            if (!found.isSameState(expected)) throw new IOException("it has changed since it was read");
            folder.remove(Names.last(name), found.isFolder());
            if (found.isFolder()) folders.forget();
        }
    }

    @Override
    public void sweep(String folder, int depth, Duration keepPartial) {
        root.preferDescriptors();
        try (DiskBackend view = new DiskBackend(root, folders.within(folder), cancellation, true);
                TreeWalker walker = new TreeWalker(view)) {
            walker.enter("");
            for (Child child = walker.next(); child != null; child = walker.next()) {
                cancellation.check();
                if (Thread.currentThread().isInterrupted()) return;
                FileInfo info = child.info();
                if (info == null) continue;
                if (info.isFolder() && Names.parts(child.name()).length < depth) {
                    enterIfReadable(walker, child.name());
                } else if (!info.isFolder() && Names.isReserved(Names.last(child.name()))) {
                    TempNames.sweep(view.folders, child.name(), info, keepPartial);
                }
            }
        } catch (IOException e) {
            // What cannot be listed now is left for the next sweep.
        }
    }

    private static void enterIfReadable(TreeWalker walker, String folder) {
        try {
            walker.enter(folder);
        } catch (IOException e) {
            // A closed folder, such as lost+found, must not hide the rest.
        }
    }

    @Override
    public boolean leadsToFolder(String link) {
        return Files.isDirectory(localPath(link));
    }

    @Override
    public Path localPath(String name) {
        return folders.path(name);
    }

    @Override
    public void close() {
        folders.close();
    }
}
