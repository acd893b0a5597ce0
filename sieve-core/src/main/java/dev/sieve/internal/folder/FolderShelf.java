package dev.sieve.internal.folder;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.sieve.internal.store.FileRangeReader;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.RawPaths;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The finished, regular files under a folder, reached through no link. */
public final class FolderShelf implements Shelf {
    private static final Set<OpenOption> READ = Set.of(StandardOpenOption.READ, NOFOLLOW_LINKS);
    private static final int MAX_OPEN_ATTEMPTS = 8;

    /** The fewest names that one reading of a folder keeps, so that a run of empty subfolders costs few readings. */
    private static final int MIN_PAGE_NAMES = 256;

    private final Path root;

    public FolderShelf(Path root) {
        this.root = root;
    }

    @Override
    public @Nullable Item open(String name) throws IOException {
        Path path = reach(name);
        if (path == null) return null;
        // Java cannot ask an open file for its times, so the name must show the same state before and after.
        Stat before = look(path);
        for (int attempt = 0; attempt < MAX_OPEN_ATTEMPTS; attempt++) {
            if (before == null || !before.isRegular()) return null;
            FileChannel channel;
            try {
                channel = FileChannel.open(path, READ);
            } catch (NoSuchFileException gone) {
                return null;
            }
            Stat after = null;
            boolean steady = false;
            try {
                after = look(path);
                if (after != null && after.isSameState(before)) {
                    Item item = new OpenItem(new FileRangeReader(channel), channel, after);
                    steady = true;
                    return item;
                }
            } finally {
                if (!steady) channel.close();
            }
            before = after;
        }
        throw new IOException("it keeps changing");
    }

    /** Returns the path of a name, if only real folders lead to it. */
    private @Nullable Path reach(String name) throws IOException {
        if (Names.fault(name) != null) return null;
        try {
            for (int slash = name.indexOf('/'); slash >= 0; slash = name.indexOf('/', slash + 1)) {
                Stat parent = look(root.resolve(RawPaths.of(name.substring(0, slash))));
                if (parent == null || !parent.isFolder()) return null;
            }
            return root.resolve(RawPaths.of(name));
        } catch (InvalidPathException noSuchName) {
            return null;
        }
    }

    /** A name that is too long for the file system is one that no file has, and not a failure. */
    private static @Nullable Stat look(Path path) throws IOException {
        try {
            return Stat.ifExists(path);
        } catch (FileSystemException e) {
            if (Names.isTooLong(RawPaths.text(path))) return null;
            throw e;
        }
    }

    @Override
    public List<Listed> list(String after, int limit) throws IOException {
        List<Listed> found = new ArrayList<>();
        collect(root, "", after, limit, found);
        return found;
    }

    private static void collect(Path folder, String prefix, String after, int limit, List<Listed> found)
            throws IOException {
        int pageNames = Math.max(MIN_PAGE_NAMES, limit - found.size());
        String done = "";
        while (true) {
            NavigableMap<String, Stat> page = page(folder, prefix, after, done, pageNames);
            for (Map.Entry<String, Stat> each : page.entrySet()) {
                if (found.size() == limit) return;
                String key = each.getKey();
                Stat stat = each.getValue();
                if (stat.isRegular()) {
                    found.add(new Listed(key, stat.size(), stat.modified()));
                    continue;
                }
                try {
                    collect(folder.resolve(RawPaths.of(key.substring(prefix.length()))), key, after, limit, found);
                } catch (AccessDeniedException | NoSuchFileException closedOrGone) {
                    // Such as lost+found, which must not hide the rest.
                }
            }
            if (page.size() < pageNames || found.size() == limit) return;
            done = page.lastKey();
        }
    }

    /** Returns a folder's first entries after {@code done}. A subfolder's key ends in a slash, as its files sort. */
    private static NavigableMap<String, Stat> page(Path folder, String prefix, String after, String done, int names)
            throws IOException {
        NavigableMap<String, Stat> page = new TreeMap<>(Names::compare);
        try (Listing listing = new Listing(folder, prefix)) {
            for (Path path = listing.next(); path != null; path = listing.next()) {
                String name = prefix + RawPaths.text(requireNonNull(path.getFileName()));
                boolean late = page.size() == names && Names.compare(name, page.lastKey()) > 0;
                if (late || !isAhead(name + "/", after, done) || Names.fault(name) != null) continue;
                Stat stat = look(path);
                if (stat == null || !(stat.isFolder() || stat.isRegular())) continue;
                String key = stat.isFolder() ? name + "/" : name;
                if (isAhead(key, after, done)) page.put(key, stat);
                if (page.size() > names) page.pollLastEntry();
            }
        }
        return page;
    }

    private static boolean isAhead(String key, String after, String done) {
        boolean straddles = key.endsWith("/") && after.startsWith(key);
        return (straddles || Names.compare(key, after) > 0) && Names.compare(key, done) > 0;
    }

    @Override
    public void close() {}

    private record OpenItem(FileRangeReader content, FileChannel file, Stat stat) implements Item {
        /** A sender chooses the modification time and inodes are reused, so only the change time tells versions apart. */
        @Override
        @SuppressWarnings("JavaInstantGetSecondsGetNano") // Both parts are used.
        public String version() {
            return Integer.toHexString(Objects.hashCode(stat.identity())) + "-" + Long.toHexString(stat.size()) + "-"
                    + Long.toHexString(stat.changed().getEpochSecond()) + "-"
                    + Integer.toHexString(stat.changed().getNano());
        }

        @Override
        public Instant modified() {
            return stat.modified();
        }

        @Override
        public long size() {
            return content.size();
        }

        @Override
        public ReadableByteChannel read(long position, long length) {
            return content.read(position, length);
        }

        @Override
        public void close() throws IOException {
            content.close();
        }
    }
}
