package dev.sieve.internal.transfer;

import dev.sieve.OnExists;
import dev.sieve.SieveException;
import dev.sieve.internal.filter.Excludes;
import dev.sieve.internal.meta.Aspect;
import dev.sieve.internal.protocol.Answers;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.protocol.MirrorRules;
import dev.sieve.internal.protocol.Notices;
import dev.sieve.internal.protocol.Request;
import dev.sieve.internal.protocol.Verdict;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.text.Remedy;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The rules for what one request deletes. A name goes only once the sender has walked to its end without offering it,
 * or when an entry of another kind needs its place. One worker at a time uses it, for a bounded time each.
 */
final class Mirror implements AutoCloseable {
    private static final int STEPS_AT_ONCE = 512;

    private final Backend backend;
    private final String base;
    private final MirrorRules.Deletion deletion;
    private final boolean replacesKinds;
    private final boolean restoresRoot;
    private final Excludes spared;
    private final String suffix;
    private final Deleter deleter;
    private final SourceNames source = new SourceNames();

    private @Nullable Pruning pruning;
    private boolean finished;

    /** In a dry run, the last folder that would have replaced a file or link. */
    private @Nullable String pretendedFolder;

    /** Refuses a request that may not, or cannot, delete. */
    Mirror(Backend backend, String base, Request.Put request, Destination.Rules rules, Consumer<Notices.Notice> notices)
            throws SieveException {
        this.backend = backend;
        this.base = base;
        deletion = request.mirror().deletion();
        suffix = request.mirror().suffix();
        boolean deletes = request.mirror().deletes();
        boolean keepsVersions = rules.onExists() == OnExists.VERSION;
        if (deletes && !rules.allowDelete())
            throw refusal("this server does not allow deleting; ask its admin " + Remedy.ALLOW_DELETE);
        if (deletes && keepsVersions && !backend.can(Backend.Capability.RETIRE))
            throw refusal("this store keeps versions, and cannot keep what is deleted; transfer without deleting");
        if (removesPath() && base.isEmpty())
            throw refusal("the served folder itself cannot be removed; name something in it");
        restoresRoot = request.mirror().preserve().has(Aspect.SPECIAL_BITS) && backend.can(Backend.Capability.METADATA);
        replacesKinds = rules.allowDelete() && rules.onExists() != OnExists.KEEP;
        try {
            spared = Excludes.of(request.mirror().spared());
        } catch (IllegalArgumentException e) {
            throw Faults.violation(Causes.of(e));
        }
        deleter = new Deleter(backend, removesPath() ? "" : base, request, keepsVersions, notices);
        finished = !deletes;
    }

    private static SieveException refusal(String message) {
        return new SieveException(SieveException.Kind.REFUSED, message);
    }

    private boolean removesPath() {
        return deletion == MirrorRules.Deletion.PATH || deletion == MirrorRules.Deletion.TREE;
    }

    boolean deletes() {
        return deletion != MirrorRules.Deletion.NONE;
    }

    void onAnswered(Entry entry, Answers.Answer answer) throws SieveException {
        if (!deletes()) return;
        if (removesPath()) throw Faults.violation("an entry in a request to remove");
        boolean folder = entry.kind() == Entry.Kind.FOLDER;
        source.addSource(entry.identity());
        source.add(entry.name(), folder ? SourceNames.Kind.FOLDER : SourceNames.Kind.OTHER);
        if (folder && answer instanceof Verdict verdict && verdict.failed()) onGap(entry.name());
    }

    void onGap(String name) throws SieveException {
        if (!deletes()) return;
        source.add(name, SourceNames.Kind.GAP);
        source.add(name + suffix, SourceNames.Kind.GAP);
    }

    /** Says whether a dry run has pretended to make a new folder above this place. */
    boolean isInPretendedFolder(String place) {
        return pretendedFolder != null && Names.isBelow(pretendedFolder, place);
    }

    /** Says whether an entry may, and must, have what is in its place deleted first. */
    boolean isInTheWay(Entry entry, String place, FileInfo existing) throws IOException {
        boolean folder = entry.kind() == Entry.Kind.FOLDER;
        if (!replacesKinds || folder == existing.isFolder() || deleter.isKept(place)) return false;
        // An admin's link to another drive must not give way to a folder unless the operator asked for a mirror.
        if (!deletes()) return folder ? !backend.leadsToFolder(place) : !lists(place, null);
        return !source.has(entry.name());
    }

    /** Frees an entry's place. Returns false if that has to go on in another call. */
    boolean makeWay(Entry entry, String place, FileInfo existing) throws IOException {
        source.addSource(entry.identity());
        boolean free;
        if (pruning != null || (existing.isFolder() && !deleter.keepsVersions() && deletes())) {
            if (pruning == null) {
                checkReplaceable(place, existing);
                pruning = new Pruning(backend, deleter, this::fateInDoomed, place, existing, true, false);
            }
            Pruning walk = pruning;
            if (!proceed(walk)) return false;
            free = walk.deletedAll();
        } else {
            checkReplaceable(place, existing);
            free = deleter.delete(place, existing, deleter.keepsVersions());
        }
        if (!free)
            throw new IOException(
                    "something else has its name and was not deleted, or is a folder with an excluded file in it");
        if (deleter.changesNothing()) pretendedFolder = place;
        return true;
    }

    private void checkReplaceable(String place, FileInfo existing) throws IOException {
        if (source.isSource(existing)) throw Overlap.sameFile();
        for (String other : Names.otherSpellings(place)) {
            if (backend.stat(other) != null && !lists(Names.parent(place), Names.last(place)))
                throw new IOException("a name that differs only in case or Unicode form is there; rename one of them");
        }
    }

    /** Says whether a folder lists this name or, if it is null, any name. */
    private boolean lists(String folder, @Nullable String name) throws IOException {
        try (Backend.Listing listing = backend.list(folder)) {
            Backend.Child child = listing.next();
            while (child != null && name != null && !child.name().equals(name)) child = listing.next();
            return child != null;
        }
    }

    /** Says whether {@link #prune} has no more to do. The coordinator may ask while no worker runs. */
    boolean isFinished() {
        return finished;
    }

    /** Deletes some more of what the source lacks. The sender must be done. */
    void prune() throws SieveException {
        try {
            if (pruning == null) pruning = removesPath() ? startRemoval() : startMirror();
        } catch (IOException e) {
            deleter.fail(base, e);
        }
        finished = pruning == null || proceed(pruning);
        if (finished) deleter.finish();
    }

    private @Nullable Pruning startMirror() throws IOException {
        FileInfo folder = backend.stat(base);
        if (folder == null || !folder.isFolder() || source.has("", SourceNames.Kind.GAP)) return null;
        return new Pruning(backend, deleter, this::fateInMirror, base, folder, false, restoresRoot);
    }

    private @Nullable Pruning startRemoval() throws IOException {
        FileInfo found = backend.stat(base);
        if (found == null) throw new IOException("there is no such file or folder; check the name");
        if (deleter.isKept(base)) throw new IOException("the server keeps its marker and old versions");
        if (!found.isFolder()) {
            deleter.delete(base, found, deleter.keepsVersions());
            return null;
        }
        if (deletion == MirrorRules.Deletion.PATH && lists(base, null))
            throw new IOException("it is a folder that is not empty; " + Remedy.REMOVE_TREE);
        return new Pruning(backend, deleter, this::fateInDoomed, base, found, true, false);
    }

    private boolean proceed(Pruning walk) throws SieveException {
        for (int i = 0; i < STEPS_AT_ONCE; i++) {
            if (walk.step()) continue;
            close();
            return true;
        }
        return false;
    }

    private Pruning.Fate fateInMirror(String place, FileInfo found) throws IOException {
        String name = Names.below(base, place);
        if (source.has(name))
            return found.isFolder() && source.isListedFolder(name) ? Pruning.Fate.ENTER : Pruning.Fate.KEEP;
        if (deletion == MirrorRules.Deletion.IN_FOLDERS && name.indexOf('/') < 0) return Pruning.Fate.KEEP;
        // Some file systems store a name in another spelling than they were given.
        for (String other : Names.otherSpellings(name)) {
            FileInfo twin = source.has(other) ? backend.stat(Names.join(base, other)) : null;
            if (twin != null && !lists(Names.parent(place), Names.last(other))) return Pruning.Fate.KEEP;
        }
        return fateInDoomed(place, found);
    }

    private Pruning.Fate fateInDoomed(String place, FileInfo found) {
        String name = Names.below(base, place);
        if (found.isFile() && name.endsWith(suffix)) name = name.substring(0, name.length() - suffix.length());
        boolean stays = source.isSource(found) || spared.matches(name, found.isFolder());
        return stays ? Pruning.Fate.KEEP : Pruning.Fate.DELETE;
    }

    @Override
    public void close() {
        if (pruning != null) pruning.close();
        pruning = null;
    }
}
