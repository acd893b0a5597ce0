package dev.sieve.internal.folder;

import static java.util.Objects.requireNonNull;

import dev.sieve.internal.os.Workers;
import dev.sieve.internal.store.ForbiddenNameException;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.OwnerOnly;
import dev.sieve.internal.store.RawPaths;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * The folders under a root, reached through no link. Sieve never removes or replaces a folder, so one that has been
 * checked stays safe from every peer; a local user who can write there is trusted.
 */
final class Folders {
    private static final FileAttribute<?>[] OWNER_ONLY = OwnerOnly.folder();

    private final Path root;
    private final Set<Path> unsynced = new HashSet<>();
    private final Map<Path, Integer> offers = new HashMap<>();
    private String lastName = "";
    private Path lastPath;

    Folders(Path root) {
        this.root = root;
        lastPath = root;
    }

    /** Returns a folder, or null if it does not exist. */
    @Nullable
    Path find(String name) throws IOException {
        return reach(name, false, false);
    }

    /** Returns a folder, making it and its parents if need be; a hidden one is closed to others until it ends. */
    Path make(String name, boolean hidden) throws IOException {
        return requireNonNull(reach(name, true, hidden));
    }

    private @Nullable Path reach(String name, boolean create, boolean hidden) throws IOException {
        if (name.isEmpty()) return root;
        if (name.equals(lastName)) return lastPath;
        Path parent = reach(Names.parent(name), create, false);
        if (parent == null) return null;
        Path path = parent.resolve(RawPaths.of(Names.last(name)));
        Stat stat = Stat.ifExists(path);
        if (stat == null && !create) return null;
        if (stat == null) stat = create(path, hidden);
        if (stat.isLink()) throw new ForbiddenNameException(name + " is a link, which is never followed");
        if (!stat.isFolder()) throw new FileSystemException(null, null, name + " is a file, not a folder");
        lastName = name;
        lastPath = path;
        return path;
    }

    private Stat create(Path path, boolean hidden) throws IOException {
        try {
            if (hidden) Files.createDirectory(path, OWNER_ONLY);
            else Files.createDirectory(path);
        } catch (FileAlreadyExistsException e) {
            // Another client was quicker.
        }
        return Stat.of(path);
    }

    /** Notes that a folder's entries or attributes have changed. Its parents count too: anyone may just have made it. */
    void changed(Path folder) {
        Path each = folder;
        while (each != null && unsynced.add(each) && !each.equals(root)) each = each.getParent();
    }

    /** Notes a file that was there already, and must be as durable as one that has just arrived. */
    void vouchedFor(Path file) {
        unsynced.add(file);
    }

    /** Notes that a folder was offered. A list of names, or several sources, may offer it again before it ends. */
    void open(Path folder) {
        offers.merge(folder, 1, Integer::sum);
    }

    /** Says whether that was the last offer of the folder to end. */
    boolean end(Path folder) {
        return offers.computeIfPresent(folder, (same, count) -> count == 1 ? null : count - 1) == null;
    }

    void sync(Syncs syncs) throws IOException {
        List<Future<?>> waits = new ArrayList<>();
        for (Path path : unsynced) waits.add(syncs.soon(() -> Stat.force(path)));
        unsynced.clear();
        for (Future<?> wait : waits) {
            try {
                Workers.await(wait);
            } catch (NoSuchFileException taken) {
                // Whatever works through the folder, such as a hook, has moved it on.
            }
        }
    }
}
