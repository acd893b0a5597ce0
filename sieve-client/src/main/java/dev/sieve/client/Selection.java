package dev.sieve.client;

import dev.sieve.SieveException;
import dev.sieve.internal.Internal;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.transfer.Root;
import dev.sieve.internal.transfer.Source;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** The local files and folders of a batch. Immutable. Links are sent as links, and never followed. */
public final class Selection {
    private final List<Root> roots;
    private final boolean listed;
    private final boolean recursive;
    private final boolean byContent;
    private final @Nullable BiPredicate<String, FileInfo> settled;

    private Selection(List<Root> roots) {
        this(List.copyOf(roots), false, true, false, null);
    }

    private Selection(
            List<Root> roots,
            boolean listed,
            boolean recursive,
            boolean byContent,
            @Nullable BiPredicate<String, FileInfo> settled) {
        this.roots = roots;
        this.listed = listed;
        this.recursive = recursive;
        this.byContent = byContent;
        this.settled = settled;
    }

    /** Files and whole folders, each under its own name. */
    public static Selection of(List<Path> paths) {
        List<Root> roots = new ArrayList<>();
        for (Path path : paths) roots.add(Root.of(path));
        return new Selection(roots);
    }

    /** What is in a folder, as rsync takes a source with a trailing slash. */
    public static Selection contentsOf(Path folder) {
        return new Selection(List.of(Root.contentsOf(folder)));
    }

    /** Paths as a person types them: one that ends in a slash stands for the folder's contents. */
    public static Selection parse(List<String> paths) {
        List<Root> roots = new ArrayList<>();
        for (String path : paths) roots.add(Root.parse(path));
        return new Selection(roots);
    }

    /**
     * Names within a folder, which arrive with the folders that they name, as with rsync's {@code --files-from}.
     *
     * @param recursive whether a listed folder brings all that is in it; otherwise it brings nothing or, if its name
     *     ends in a slash, one level
     * @throws SieveException if a name leads out of the folder
     */
    public static Selection listed(Path folder, List<String> names, boolean recursive) throws SieveException {
        return new Selection(new ListedRoots(Root.contentsOf(folder), names), true, recursive, false, null);
    }

    /** Returns the same files, to be compared with the server's by content whatever the client's setting. */
    @Internal
    public Selection byContent() {
        return new Selection(roots, listed, recursive, true, settled);
    }

    /** Returns the same files, of which one is read or removed only while the test accepts its name and state. */
    @Internal
    public Selection onlySettled(BiPredicate<String, FileInfo> test) {
        return new Selection(roots, listed, recursive, byContent, test);
    }

    Source restrict(Source walk) {
        return settled == null ? walk : walk.onlySettled(settled);
    }

    boolean isByContent() {
        return byContent;
    }

    List<Root> roots() {
        return roots;
    }

    boolean isListed() {
        return listed;
    }

    boolean isRecursive() {
        return recursive;
    }

    boolean isSingle() {
        return !listed && roots.size() == 1;
    }
}
