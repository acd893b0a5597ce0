package dev.sieve.internal.store;

import static java.util.Objects.requireNonNull;

import dev.sieve.OnExists;
import dev.sieve.SieveException;
import dev.sieve.internal.meta.Aspect;
import dev.sieve.internal.meta.Preservation;
import dev.sieve.internal.store.Backend.Capability;
import dev.sieve.internal.store.Backend.Committed;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * The files under a folder. On Linux, whatever it writes or serves is reached through folder descriptors, so a link
 * that is swapped in cannot lead outside the root. Elsewhere, a local user who can write there is trusted.
 */
public final class DiskBackend implements Backend {
    /** Each resumed file stays open from its offer until its turn comes. */
    private static final int MAX_WAITING_RESUMES = 32;

    /** Here a name shows its new inode at once, through whichever mount the file was replaced. */
    private static final Set<String> LOCAL_TYPES = Set.of("ext3", "ext4", "xfs", "btrfs", "f2fs", "zfs", "tmpfs");

    private final DiskRoot root;
    private final Folders folders;
    private final Cancellation cancellation;
    private final Syncs syncs;
    private final @Nullable Spellings spellings;
    private final Semaphore resumeSlots = new Semaphore(MAX_WAITING_RESUMES);
    private final Map<String, Integer> folderOffers = new HashMap<>();
    private final boolean listsUnfinished;

    /** The whole file systems into which a user's own paths have led. They keep nothing open. */
    private final Map<Path, Backend> outside = new ConcurrentHashMap<>();

    /** The backend itself lives long, so only its views keep descriptors open and remember names. */
    DiskBackend(DiskRoot root) {
        this.root = root;
        folders = new Folders(root, "", 0);
        cancellation = Cancellation.NEVER;
        syncs = new Syncs(false);
        spellings = null;
        listsUnfinished = false;
    }

    private DiskBackend(DiskRoot root, Folders folders, Cancellation cancellation, boolean listsUnfinished) {
        this.root = root;
        this.folders = folders;
        this.cancellation = cancellation;
        this.listsUnfinished = listsUnfinished;
        syncs = new Syncs(true);
        spellings = new Spellings(folders);
    }

    /**
     * Returns a user's own folder without touching it. Links that lead to it are followed, and the empty path is the
     * current folder. It starts to use descriptors when it first writes, or when they are the quicker way to read.
     */
    public static DiskBackend at(Path root) {
        return new DiskBackend(new DiskRoot(root));
    }

    /**
     * Returns a user's own folder, and uses descriptors from the start. Only they can show for certain that an open
     * file has not been written to, which matters when some of it may go clear.
     */
    public static DiskBackend withDescriptorsAt(Path root) {
        DiskBackend backend = at(root);
        backend.root.preferDescriptors();
        return backend;
    }

    /** Returns a folder that strangers may use, and first makes it if that is wanted. */
    public static DiskBackend serve(Path folder, boolean create) throws SieveException {
        return serve(folder, create, "");
    }

    /** Serves a folder only while it holds a marker file, unless that name is empty. A marked folder is never made. */
    public static DiskBackend serve(Path folder, boolean create, String marker) throws SieveException {
        return new DiskBackend(marker.isEmpty() ? ServedRoot.of(folder, create) : ServedRoot.marked(folder, marker));
    }

    @Override
    public boolean can(Capability capability) {
        if (capability == Capability.PRIVILEGES) return root.appliesOwners() && Accounts.isRoot();
        return capability != Capability.DEVICES || !root.appliesOwners() || Accounts.isRoot();
    }

    /** Makes a served folder apply owners and special bits and make devices, as far as this process may. */
    public void allowOwners() {
        root.allowOwners();
    }

    public static boolean runsAsRoot() {
        return Accounts.isRoot();
    }

    @Override
    public Backend within(String folder, Cancellation viewCancellation) {
        return new DiskBackend(root, folders.within(folder), viewCancellation, false);
    }

    @Override
    public @Nullable FileInfo stat(String name) throws IOException {
        folders.noteEntries(1);
        try (Directory folder = folders.open(Names.parent(name))) {
            return folders.stat(folder, Folders.lastPart(name));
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
        if (wanted.isFolder()) {
            // A new folder is closed to others until its commit.
            try (Directory made = folders.make(name, true)) {
                return new FolderUpload(target(made, name), wanted, folderOffers);
            }
        }
        try (Directory parent = folders.make(Names.parent(name), false)) {
            if (wanted.isLink() || wanted.isSpecial()) return new NodeUpload(target(parent, name), wanted);
            return new FileUpload(target(parent, name), wanted, syncs, resumeSlots);
        }
    }

    @Override
    public Upload adopt(String name, FileInfo found, FileInfo.Metadata metadata) throws IOException {
        root.preferDescriptors();
        Folders.lastPart(name);
        try (Directory parent = folders.open(Names.parent(name))) {
            return new AdoptedUpload(target(parent, name), found, metadata);
        }
    }

    @Override
    public @Nullable String lacks(Aspect aspect, String folder) throws IOException {
        return folders.keeper().lacks(aspect, folder);
    }

    @Override
    public FileInfo describe(String name, FileInfo found, Preservation wanted) throws IOException {
        return folders.keeper().describe(name, found, wanted);
    }

    @Override
    public boolean holds(String name, FileInfo found, FileInfo.Metadata metadata) throws IOException {
        if (!found.hasTime(metadata.modified())) return false;
        if (metadata.extras().isEmpty()) return AdoptedUpload.hasMode(found, metadata);
        return !folders.keeper().differs(name, found, metadata);
    }

    @Override
    public Upload link(String name, Place existing, FileInfo found) throws IOException {
        root.preferDescriptors();
        Folders.lastPart(name);
        try (Directory parent = folders.make(Names.parent(name), false)) {
            return new HardLinkUpload(
                    target(parent, name), ((DiskBackend) existing.backend()).folders, existing.name(), found);
        }
    }

    @Override
    public Upload copy(String name, Place existing, FileInfo found, FileInfo.Metadata metadata) throws IOException {
        return LocalCopy.make(this, name, existing, found, metadata, cancellation);
    }

    @Override
    public Place resolve(String folder, String path) throws IOException {
        if (root.isServed()) return Backend.super.resolve(folder, path);
        Path start = localPath(folder).toAbsolutePath();
        Path target = start.resolve(RawPaths.of(path));
        Path real = (Files.isDirectory(start) ? target : target.normalize()).toRealPath();
        Path top = requireNonNull(real.getRoot());
        Backend whole = top.equals(localPath("")) ? this : outside.computeIfAbsent(top, DiskBackend::withDescriptorsAt);
        return new Place(whole, RawPaths.text(top.relativize(real)).replace(File.separatorChar, '/'));
    }

    private DiskUpload.Target target(Directory folder, String name) throws IOException {
        Volume volume = syncs.volumeOf(folder);
        return new DiskUpload.Target(
                folders, name, volume, volume == null || folder.mayIgnoreCase() ? spellings : null);
    }

    @Override
    public List<Committed> commit(List<Upload> uploads, OnExists onExists) throws IOException {
        try {
            List<Committed> results = new Commit(folders, onExists, syncs).run(uploads);
            root.check();
            return results;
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
            if (root.isServed() && !found.isFile()) SideRecords.removeWithRecords(folder, Names.last(name), found);
            else folder.remove(Names.last(name), found.isFolder());
            if (found.isFolder()) folders.forget();
        }
    }

    @Override
    public void retire(String name) throws IOException {
        root.preferDescriptors();
        try (Directory folder = folders.open(Names.parent(name))) {
            String version = Commit.retire(folder, Folders.lastPart(name));
            if (root.isServed()) SideRecords.move(folder, Names.last(name), version);
            folders.forget();
        }
    }

    @Override
    public boolean isMarker(String name) {
        return root.isMarker(folders.inRoot(name));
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
    public boolean createProbe(String name) throws IOException {
        try (Directory folder = folders.open(Names.parent(name))) {
            folder.openFile(Names.last(name), Directory.Access.CREATE_PRIVATE).close();
            return true;
        } catch (DiskFullException full) {
            Path folder = localPath(Names.parent(name)).toAbsolutePath();
            if (!LOCAL_TYPES.contains(Files.getFileStore(folder).type())) throw full;
            return false;
        }
    }

    @Override
    public void sweepProbes(String folder) {
        try (Directory directory = folders.open(folder);
                Directory.Reader reader = directory.read()) {
            for (String last = reader.next(); last != null; last = reader.next()) {
                if (ProbeNames.isAbandoned(last)) directory.remove(last, false);
            }
        } catch (IOException e) {
            // They are empty, and a later run tries again.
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
        syncs.close();
    }
}
