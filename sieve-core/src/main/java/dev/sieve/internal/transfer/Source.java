package dev.sieve.internal.transfer;

import static java.util.Objects.requireNonNull;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.internal.filter.Excludes;
import dev.sieve.internal.meta.Aspect;
import dev.sieve.internal.meta.Preservation;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Feature;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.Cancellation;
import dev.sieve.internal.store.DescriptorLinks;
import dev.sieve.internal.store.DiskBackend;
import dev.sieve.internal.store.FileClock;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.FollowingBackend;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.StreamBackend;
import dev.sieve.internal.store.TreeWalker;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.text.RawText;
import java.io.IOException;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Walks what a request sends, depth first and never through a link. A folder comes before what is in it. */
public final class Source implements AutoCloseable {
    /** The detail for a name that was found, and had gone when its turn came. */
    public static final String VANISHED = "it vanished before it could be read";

    /** The detail for a file that is no longer in the state that {@link #onlySettled} asks for. */
    public static final String UNSETTLED = "it is being written again";

    static final String SPECIAL = "a device, pipe or socket";

    static final String PIPE_IT = "to send its content, pipe that into sieve send -";

    /** A view keeps descriptors, and a command line may name files in any number of folders. */
    private static final int MAX_VIEWS = 4;

    private final List<Root> roots;
    private Function<Path, Backend> backends;
    private final Cancellation cancellation;
    private final Map<Path, Backend> views = new HashMap<>();
    private final Excludes excludes;
    private final boolean recursive;
    private final NameCollisions collisions;
    private final Deque<SourceItem> found = new ArrayDeque<>();
    private final Probes probes = new Probes();
    private BiPredicate<String, FileInfo> settled = (name, info) -> true;
    private Instant copiesSince = FileClock.now();
    private Preservation preserve = Preservation.NONE;
    private @Nullable Describer describer;
    private @Nullable Origin origin;
    private @Nullable TreeWalker walker;
    private int rootIndex = -1;
    private String lastParent = "";
    private boolean missedContents;

    /**
     * Makes a walk that has not started.
     *
     * @param backends gives the backend of a root's folder
     * @param recursive if false, only a folder whose contents were asked for is entered
     */
    public Source(
            List<Root> roots,
            Function<Path, Backend> backends,
            Excludes excludes,
            boolean recursive,
            Cancellation cancellation) {
        this.cancellation = cancellation;
        this.roots = roots;
        this.backends = backends;
        this.excludes = excludes;
        this.recursive = recursive;
        collisions = new NameCollisions(roots, this::backendOf, excludes, recursive);
    }

    /** Returns a walk of local files. */
    public static Source onDisk(List<Root> roots, Excludes excludes, boolean recursive, boolean mayGoClear) {
        return new Source(
                roots,
                mayGoClear ? DiskBackend::withDescriptorsAt : DiskBackend::at,
                excludes,
                recursive,
                Cancellation.NEVER);
    }

    /** Returns a walk that finds one stream, which stays the caller's to close. */
    public static Source ofStream(ReadableByteChannel stream, Cancellation cancellation) {
        Backend backend = StreamBackend.reading(stream);
        return new Source(
                List.of(Root.parse(StreamBackend.NAME)),
                folder -> backend,
                Excludes.of(List.of()),
                false,
                cancellation);
    }

    /** Makes this one of a watcher's batches, which passes over a file unless the test accepts its name and state. */
    public Source onlySettled(BiPredicate<String, FileInfo> test) {
        settled = test;
        copiesSince = Instant.MIN;
        return this;
    }

    /** Makes a walk that has not started read through a wrapper, such as one that encrypts. */
    public Source through(Function<Backend, Backend> wrapper) {
        backends = backends.andThen(wrapper);
        return this;
    }

    /** Makes a walk that has not started offer what a request keeps. */
    public Source preserving(Preservation asked) {
        preserve = asked;
        return this;
    }

    /** Leaves out what an older receiver would not understand. */
    public Source towards(Link link) {
        return link.has(Feature.METADATA) ? this : preserving(preserve.only(Set.of()));
    }

    boolean hasExtras() {
        return describer != null;
    }

    /** Returns an item's entry with what the request keeps of it. */
    Entry complete(SourceItem item, Entry entry) throws IOException {
        return describer == null ? entry : describer.complete(item, entry);
    }

    private boolean leavesOut(FileInfo info) {
        return info.isSpecial() && !(hasExtras() && preserve.has(Aspect.DEVICES));
    }

    /** Returns the result for a name that could not be read. */
    public static FileResult unreadable(String name, IOException cause) {
        String advice = cause instanceof AccessDeniedException ? "; make it readable, or exclude it" : "";
        FileResult.Outcome outcome =
                cause instanceof PassedOverException ? FileResult.Outcome.PASSED_OVER : FileResult.Outcome.UNREADABLE;
        return FileResult.unsent(name.isEmpty() ? "." : name, outcome, Causes.of(cause) + advice);
    }

    Probes probes() {
        return probes;
    }

    /** Says whether an item is so new that this transfer, or an earlier batch of it, may have stored it. */
    boolean mayBeCopy(SourceItem item) {
        return item.found.changed().plus(item.found.clockTick()).isAfter(copiesSince);
    }

    /** Returns the next item, or null at the end. What cannot be offered goes to {@code unsent}. */
    public @Nullable SourceItem next(Consumer<FileResult> unsent) throws SieveException {
        SourceItem item = null;
        while (item == null && !isOver()) item = step(unsent);
        return item;
    }

    /** Says whether a folder whose contents were asked for could not be read. Its result has the folder's own name. */
    boolean hasMissedContents() {
        return missedContents;
    }

    boolean isOver() {
        return found.isEmpty() && walker == null && rootIndex + 1 == roots.size();
    }

    /** Looks at one more name at most, so the caller can bound what {@code unsent} gathers. */
    @Nullable
    SourceItem step(Consumer<FileResult> unsent) throws SieveException {
        if (found.isEmpty() && walker != null) advance(walker, roots.get(rootIndex), unsent);
        else if (found.isEmpty()) start(roots.get(++rootIndex), unsent);
        return found.poll();
    }

    private void advance(TreeWalker walk, Root root, Consumer<FileResult> unsent) throws SieveException {
        Backend.Child child = walk.next();
        if (child == null) {
            walker = null;
            return;
        }
        String name = Names.join(root.name(), Names.below(root.within(), child.name()));
        try {
            if (child.failure() != null) throw child.failure();
            visit(child.name(), name, requireNonNull(child.info()), recursive, unsent);
        } catch (SieveException fatal) {
            throw fatal;
        } catch (IOException e) {
            // Its kind is not known, so it counts unless it would be excluded either way.
            if (!excludes.matches(name, false) || !excludes.matches(name, true))
                unsent.accept(unreadable(name, requireNonNull(origin).explain(child.name(), e)));
        }
    }

    private void start(Root root, Consumer<FileResult> unsent) throws SieveException {
        if (rootIndex == 0 && !preserve.wanted().isEmpty()) describer = Describer.of(backendOf(root), preserve);
        try {
            if (root.inList()) setOrigin(root, folderOfList(root), true);
            FileInfo info = stat(root, root.within());
            if (excludes.matches(root.name(), info.isFolder())) return;
            offerParents(root);
            if (!root.inList()) {
                checkNamed(root, info);
                setOrigin(root, info.isFolder() ? root.within() : Names.parent(root.within()), info.isFolder());
            }
            if (root.name().isEmpty() && !info.isFolder()) throw new NotDirectoryException(null);
            visit(root.within(), root.name(), info, recursive || root.opened(), unsent);
        } catch (SieveException fatal) {
            throw fatal;
        } catch (IOException e) {
            missedContents |= root.name().isEmpty();
            // A root that was sent and removed is missing in a retry, which knows it by its name.
            FileResult result = unreadable(root.name().isEmpty() ? root.shown() : root.name(), e);
            boolean named = result.path().equals(root.shown()) || root.shown().isEmpty();
            String detail = named ? result.detail() : "cannot read " + root.shown() + ": " + result.detail();
            if (e instanceof NoSuchFileException) {
                boolean spaced = !result.path().equals(result.path().strip());
                detail += spaced ? "; check the space at the start or end of the name" : "; check the name";
            }
            unsent.accept(FileResult.unsent(result.path(), result.outcome(), detail));
        }
    }

    /** Refuses a source that was named for its content, when a link or nothing would arrive in place of that. */
    private void checkNamed(Root root, FileInfo info) throws IOException {
        Path local = info.isLink() ? backendOf(root).localPath(root.within()) : null;
        if (local != null && DescriptorLinks.standsForOne(local))
            throw new IOException("it is an open descriptor, not a file; " + PIPE_IT);
        if (leavesOut(info) && roots.size() == 1) throw new IOException("it is a device, pipe or socket; " + PIPE_IT);
    }

    private static String folderOfList(Root root) {
        String above =
                root.within().substring(0, root.within().length() - root.name().length());
        return above.endsWith("/") ? Names.parent(above) : above;
    }

    private void setOrigin(Root root, String path, boolean walked) throws IOException {
        Backend backend = backendOf(root);
        if (origin != null && origin.backend() == backend && origin.path().equals(path) && origin.walked() == walked)
            return;
        origin = new Origin(backend, path, backend.stat(path), walked, settled);
    }

    /** Offers the folders in a root's name, unless they were just offered. As in rsync, no pattern excludes them. */
    private void offerParents(Root root) throws IOException {
        String above = folderOfList(root);
        for (int slash = root.name().indexOf('/');
                slash >= 0;
                slash = root.name().indexOf('/', slash + 1)) {
            String name = root.name().substring(0, slash);
            if ((lastParent + "/").startsWith(name + "/")) continue;
            FileInfo info = stat(root, Names.join(above, name));
            found.add(new SourceItem(requireNonNull(origin), Names.join(above, name), name, info));
            lastParent = name;
        }
        lastParent = Names.parent(root.name());
    }

    private void visit(String path, String name, FileInfo info, boolean enter, Consumer<FileResult> unsent)
            throws IOException {
        if (!name.isEmpty() && excludes.matches(name, info.isFolder())) return;
        if (RawText.encode(name).length > Names.MAX_BYTES || Names.parts(name).length > Names.MAX_DEPTH) {
            throw new IOException(
                    "its name is over " + Names.MAX_BYTES + " bytes long or over " + Names.MAX_DEPTH + " folders deep");
        }
        Origin from = requireNonNull(origin);
        Backend backend = from.backend();
        if (info.isFolder()) {
            if (enter && walker == null) walker = new TreeWalker(backend);
            if (enter) requireNonNull(walker).enter(path);
            // A made-up mode and time must not replace those of the destination itself.
            if (name.isEmpty() && !backend.can(Backend.Capability.FOLDERS)) return;
        } else if (leavesOut(info)) {
            unsent.accept(FileResult.unsent(name, FileResult.Outcome.PASSED_OVER, SPECIAL));
            return;
        } else {
            from.checkSettled(name, info);
            FileInfo other = collisions.later(rootIndex, name);
            if (other != null && other.isSameFile(info)) return;
            if (other != null) throw new IOException("a later source has the same name; send it to another folder");
        }
        found.add(new SourceItem(from, path, name, info));
    }

    private FileInfo stat(Root root, String path) throws IOException {
        FileInfo info = backendOf(root).stat(path);
        if (info == null) throw new NoSuchFileException(null);
        return info;
    }

    private Backend backendOf(Root root) {
        Backend view = views.get(root.folder());
        if (view != null) return view;
        Backend plain = backends.apply(root.folder());
        Backend backend = preserve.copyLinks() ? new FollowingBackend(plain) : plain;
        if (views.size() == MAX_VIEWS) return backend;
        return views.computeIfAbsent(root.folder(), folder -> backend.within("", cancellation));
    }

    @Override
    public void close() {
        probes.close();
        if (describer != null) describer.close();
        if (walker != null) walker.close();
        views.values().forEach(Backend::close);
    }
}
