package dev.sieve.client.watch;

import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.Cancellation;
import dev.sieve.internal.store.DiskBackend;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.ForbiddenNameException;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.RawPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** The watched folder, and which names in it count. Names are relative, with {@code /}, and keep every byte. */
final class WatchedFolder implements Backlog.Disk {
    /** What a path leads to. It changes when the folder is replaced, mounted over or, if a link, pointed elsewhere. */
    record Top(Path realPath, @Nullable Object identity) {}

    private final Path given;
    private final BiPredicate<String, Boolean> excluded;
    private final boolean includeTemporary;
    private volatile Top top;
    private volatile Backend backend;

    WatchedFolder(Path given, BiPredicate<String, Boolean> excluded, boolean includeTemporary) throws IOException {
        this.given = given.toAbsolutePath();
        this.excluded = excluded;
        this.includeTemporary = includeTemporary;
        top = find(this.given);
        backend = DiskBackend.at(top.realPath());
    }

    /** Follows the given path anew, and says whether it leads to another folder than before. */
    boolean follow() throws IOException {
        Top before = top;
        top = find(given);
        if (top.equals(before)) return false;
        backend = DiskBackend.at(top.realPath());
        return true;
    }

    Path path(String name) {
        return top.realPath().resolve(RawPaths.of(name));
    }

    String shown(String name) {
        return name.isEmpty() ? RawPaths.text(given) : name;
    }

    boolean counts(String name, FileSnapshot snapshot) {
        boolean folder = snapshot.kind() == FileSnapshot.Kind.FOLDER;
        String last = Names.last(name);
        if (snapshot.kind() == FileSnapshot.Kind.OTHER || Names.isReserved(last)) return false;
        return (includeTemporary || !TemporaryNames.matches(last, folder)) && !excluded.test(name, folder);
    }

    /** Looks at a name, which is missing if a folder on the way to it has since become a link. */
    FileSnapshot snapshot(String name) throws IOException {
        try {
            FileInfo info = backend.stat(name);
            if (info != null) return FileSnapshot.of(info);
        } catch (ForbiddenNameException behindALink) {
            // It is no longer in the tree.
        }
        throw new NoSuchFileException(name);
    }

    /** Returns a view for one walk, which the caller closes. */
    Backend view() {
        return backend.within("", Cancellation.NEVER);
    }

    @Override
    public @Nullable FileSnapshot file(String name) {
        try {
            FileSnapshot snapshot = snapshot(name);
            return snapshot.kind() == FileSnapshot.Kind.FILE ? snapshot : null;
        } catch (IOException e) {
            return null; // If it is still there, the next rescan finds it or says why not.
        }
    }

    private static Top find(Path given) throws IOException {
        Path real = given.toRealPath();
        BasicFileAttributes attributes = Files.readAttributes(real, BasicFileAttributes.class);
        if (!attributes.isDirectory()) throw new NotDirectoryException(null);
        return new Top(real, attributes.fileKey());
    }
}
