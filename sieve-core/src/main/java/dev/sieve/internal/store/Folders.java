package dev.sieve.internal.store;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Opens the folders below one folder of a root, a part at a time and through no link. Any thread may use it. */
final class Folders implements AutoCloseable {
    /** Three stages of a transfer work in different folders, and each is about to move on to a neighbour. */
    static final int USUAL_CACHE_SIZE = 6;

    private final DiskRoot root;
    private final String base;

    /** The folders that were used last, by their names in the root. Guarded by this. */
    private final Map<String, Directory> cache = new LinkedHashMap<>(16, 0.75f, true);

    private int cacheSize;
    private @Nullable Keeper keeper;

    Folders(DiskRoot root, String base, int cacheSize) {
        this.root = root;
        this.base = base;
        this.cacheSize = cacheSize;
    }

    Folders within(String name) {
        return new Folders(root, Names.join(base, name), USUAL_CACHE_SIZE);
    }

    /** Returns a path that tells a name from every other in this process. It is not for opening. */
    String key(String name) {
        return root.path + "/" + Names.join(base, name);
    }

    Path path(String name) {
        return root.path.resolve(RawPaths.of(Names.join(base, name)));
    }

    /** It is made on first use, which a transfer without extras never comes to. */
    synchronized Keeper keeper() {
        if (keeper == null) keeper = new Keeper(root, this);
        return keeper;
    }

    boolean isServed() {
        return root.isServed();
    }

    /** Describes a name in its open folder as a backend shows it: a device's stand-in shows as the device. */
    @Nullable
    FileInfo stat(Directory folder, String last) throws IOException {
        FileInfo found = folder.stat(last);
        boolean mayStandIn = found != null
                && found.isFile()
                && found.size() == 0
                && found.metadata().mode() == StoredRecord.STAND_IN_MODE;
        return found != null && mayStandIn && isServed() ? keeper().unmask(folder, last, found) : found;
    }

    void noteEntries(int count) {
        root.noteEntries(count);
    }

    /** Returns a folder, which the caller closes, or throws NoSuchFileException. */
    Directory open(String name) throws IOException {
        return reach(Names.join(base, name), false, false);
    }

    /** Returns a folder, and first makes it and those above it if need be. */
    Directory make(String name, boolean ownerOnly) throws IOException {
        return reach(Names.join(base, name), true, ownerOnly);
    }

    String inRoot(String name) {
        return Names.join(base, name);
    }

    /** Returns the names in the root of a folder and of all above it. */
    List<String> lineage(String name) {
        List<String> names = new ArrayList<>();
        for (String each = Names.join(base, name); !each.isEmpty(); each = Names.parent(each)) names.add(each);
        names.add("");
        return names;
    }

    /** Opens a folder that {@link #lineage} named. */
    Directory openInRoot(String name) throws IOException {
        return reach(name, false, false);
    }

    /** Returns the last part of a name. The caller has checked the name, so this is only a second line of defence. */
    static String lastPart(String name) throws ForbiddenNameException {
        String last = Names.last(name);
        if (last.equals("..") || last.indexOf('\0') >= 0)
            throw new ForbiddenNameException("it could lead out of the folder");
        return last.isEmpty() ? Directory.SELF : last;
    }

    private Directory reach(String name, boolean create, boolean ownerOnly) throws IOException {
        Directory folder = cached(name);
        if (folder != null) return folder;
        if (name.isEmpty()) return remember(name, root.open());
        String last = lastPart(name);
        try (Directory parent = reach(Names.parent(name), create, false)) {
            folder = parent.openFolder(last);
            if (folder == null && create) {
                try {
                    parent.makeFolder(last, ownerOnly);
                } catch (FileAlreadyExistsException taken) {
                    // Another client was quicker, or something else is in the way.
                }
                folder = parent.openFolder(last);
            }
            if (folder == null) throw whyNoFolder(name, parent.stat(last));
            return remember(name, folder);
        }
    }

    private IOException whyNoFolder(String name, @Nullable FileInfo found) {
        String shown = base.isEmpty() || !name.startsWith(base + "/") ? name : name.substring(base.length() + 1);
        if (found == null || found.isFolder()) return new NoSuchFileException(shown);
        if (found.isLink()) return new ForbiddenNameException(shown + " is a link, which is never followed");
        return new NoSuchFileException(shown, null, shown + " is a file, not a folder");
    }

    private synchronized @Nullable Directory cached(String name) {
        Directory folder = cache.get(name);
        if (folder == null || (folder instanceof PortableDirectory && root.usesDescriptors())) return null;
        return folder.retain();
    }

    private synchronized Directory remember(String name, Directory folder) {
        Directory replaced = cache.put(name, folder.retain());
        if (replaced != null) replaced.close();
        shrinkTo(cacheSize);
        return folder;
    }

    /** Makes each name be looked up again, because a folder may have been moved or removed. */
    void forget() {
        shrinkTo(0);
    }

    private synchronized void shrinkTo(int size) {
        for (Iterator<Directory> oldest = cache.values().iterator(); cache.size() > size; oldest.remove()) {
            oldest.next().close();
        }
    }

    /** It still works afterwards, for uploads that are being abandoned, but it keeps nothing open. */
    @Override
    public synchronized void close() {
        cacheSize = 0;
        forget();
    }
}
