package dev.sieve.internal.folder;

import static java.util.Objects.requireNonNull;

import dev.sieve.FileResult;
import dev.sieve.internal.filter.Excludes;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.RawPaths;
import dev.sieve.internal.text.RawText;
import dev.sieve.internal.transfer.Source;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Walks files and folders, depth first, and never through a link. */
public final class FolderSource implements Source {
    private final List<Root> roots;
    private final Excludes excludes;
    private final boolean recursive;
    private final Rivals rivals;

    private final Deque<Item> found = new ArrayDeque<>();
    private final Deque<Listing> listings = new ArrayDeque<>();
    private int rootIndex = -1;
    private String lastParent = "";

    /** Without {@code recursive}, only a folder whose contents were asked for is entered. */
    public FolderSource(List<Root> roots, Excludes excludes, boolean recursive) {
        this.roots = roots;
        this.excludes = excludes;
        this.recursive = recursive;
        rivals = new Rivals(roots, recursive);
    }

    @Override
    public @Nullable Item next(Consumer<FileResult> unsent) {
        while (found.isEmpty()) {
            Listing listing = listings.peek();
            if (listing != null) advance(listing, unsent);
            else if (rootIndex + 1 < roots.size()) start(roots.get(++rootIndex), unsent);
            else return null;
        }
        return found.remove();
    }

    private void advance(Listing listing, Consumer<FileResult> unsent) {
        Path path;
        try {
            path = listing.next();
        } catch (IOException e) {
            unsent.accept(Source.unreadable(listing.name(), e));
            path = null;
        }
        if (path == null) {
            listings.pop().close();
            return;
        }
        String last = RawPaths.text(requireNonNull(path.getFileName()));
        if (TempFiles.isReserved(last)) return;
        String name = Names.join(listing.name(), last);
        try {
            visit(path, name, Stat.of(path), recursive, unsent);
        } catch (IOException e) {
            if (!excludes.matches(name, false)) unsent.accept(Source.unreadable(name, e));
        }
    }

    private void start(Root root, Consumer<FileResult> unsent) {
        try {
            if (root.within().isEmpty()) {
                Path folder = root.folder().toRealPath();
                enter(folder, root, Stat.of(folder), unsent);
            } else if (passParents(root)) {
                enter(root.path(), root, Stat.of(root.path()), unsent);
            }
        } catch (IOException e) {
            // A root that was sent and removed is missing in a retry, which knows it by its name.
            FileResult result = Source.unreadable(root.name().isEmpty() ? root.shown() : root.name(), e);
            boolean named = result.path().equals(root.shown()) || root.shown().isEmpty();
            String detail = named ? result.detail() : "cannot read " + root.shown() + ": " + result.detail();
            unsent.accept(FileResult.unsent(result.path(), result.outcome(), detail));
        }
    }

    private void enter(Path path, Root root, Stat stat, Consumer<FileResult> unsent) throws IOException {
        if (root.name().isEmpty() && !stat.isFolder()) throw new NotDirectoryException(null);
        visit(path, root.name(), stat, recursive || root.opened(), unsent);
    }

    /** Checks that the way to a root holds no link, offers the folders in its name, and says if none is excluded. */
    private boolean passParents(Root root) throws IOException {
        String[] parts = Names.parts(root.within());
        int unnamed = parts.length - (root.name().isEmpty() ? 0 : Names.parts(root.name()).length);
        Path path = root.folder();
        String name = "";
        for (int i = 0; i < parts.length - 1; i++) {
            path = path.resolve(RawPaths.of(parts[i]));
            Stat stat = Stat.of(path);
            if (stat.isLink())
                throw new FileSystemException(null, null, parts[i] + " is a link, which is not followed");
            if (i < unnamed || !stat.isFolder()) continue;
            name = Names.join(name, parts[i]);
            if (excludes.matches(name, true)) return false;
            if (!(lastParent + "/").startsWith(name + "/")) {
                found.add(new DiskItem(path, name, stat));
                lastParent = name;
            }
        }
        lastParent = name;
        return true;
    }

    private void visit(Path path, String name, Stat stat, boolean enter, Consumer<FileResult> unsent)
            throws IOException {
        if (!name.isEmpty() && excludes.matches(name, stat.isFolder())) return;
        if (RawText.encode(name).length > Protocol.MAX_NAME_BYTES
                || Names.parts(name).length > Protocol.MAX_NAME_DEPTH) {
            throw new IOException("its name is over " + Protocol.MAX_NAME_BYTES + " bytes long or over "
                    + Protocol.MAX_NAME_DEPTH + " folders deep");
        }
        if (stat.isFolder()) {
            if (enter) listings.push(new Listing(path, name));
        } else if (!stat.isRegular() && !stat.isLink()) {
            unsent.accept(FileResult.unsent(name, FileResult.Outcome.PASSED_OVER, "a device, pipe or socket"));
            return;
        } else {
            Stat rival = rivals.later(rootIndex, name);
            if (rival != null && rival.isSameFile(stat)) return;
            if (rival != null) throw new IOException("a later source has the same name; send it to another folder");
        }
        found.add(new DiskItem(path, name, stat));
    }

    @Override
    public void close() {
        while (!listings.isEmpty()) listings.pop().close();
    }
}
