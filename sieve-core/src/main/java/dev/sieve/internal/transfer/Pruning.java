package dev.sieve.internal.transfer;

import static java.util.Objects.requireNonNull;

import dev.sieve.OnExists;
import dev.sieve.SieveException;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.TreeWalker;
import dev.sieve.internal.store.Upload;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One walk that deletes below a folder of the destination. It goes a step at a time, and follows no link. */
final class Pruning implements AutoCloseable {
    /** What becomes of a name that the walk finds. */
    enum Fate {
        KEEP,
        /** A folder that stays, and may hold names that do not. */
        ENTER,
        /** It goes, with all that is in it and not to be kept. */
        DELETE
    }

    interface Judge {
        Fate fateOf(String place, FileInfo found) throws IOException;
    }

    private static final class Folder {
        final String place;
        final FileInfo found;
        final boolean doomed;
        boolean hasLeftovers;

        /** Keeps the folder writable. Its commit puts the mode and the time back, and makes the deletions durable. */
        @Nullable
        Upload reopened;

        Folder(String place, FileInfo found, boolean doomed) {
            this.place = place;
            this.found = found;
            this.doomed = doomed;
        }
    }

    private final Backend backend;
    private final Deleter deleter;
    private final Judge judge;
    private final boolean restoresRoot;
    private final TreeWalker walker;
    private final Deque<Folder> open = new ArrayDeque<>();
    private boolean deletedAll;

    /** With {@code doomed}, the folder itself goes at the end if it is empty. With {@code restoresRoot}, even the backend's root gets its mode and time back. */
    Pruning(
            Backend backend,
            Deleter deleter,
            Judge judge,
            String place,
            FileInfo folder,
            boolean doomed,
            boolean restoresRoot)
            throws SieveException {
        this.backend = backend;
        this.deleter = deleter;
        this.judge = judge;
        this.restoresRoot = restoresRoot;
        walker = new TreeWalker(backend);
        enter(place, folder, doomed);
    }

    /** Looks at one more name, and says whether the walk goes on. */
    boolean step() throws SieveException {
        Backend.Child child = walker.next();
        while (!open.isEmpty() && (child == null || !holds(open.element(), child.name()))) leave();
        if (child == null) return false;
        Folder parent = open.element();
        try {
            if (child.failure() != null) throw child.failure();
            parent.hasLeftovers |= !visit(parent, child.name(), requireNonNull(child.info()));
        } catch (NoSuchFileException goneAlready) {
            // Someone else has deleted it.
        } catch (IOException e) {
            deleter.fail(child.name(), e);
            parent.hasLeftovers = true;
        }
        return true;
    }

    /** After the last step, says whether the folder itself has gone. */
    boolean deletedAll() {
        return deletedAll;
    }

    /** A listing that fails midway gives the folder's own name. */
    private static boolean holds(Folder folder, String place) {
        return place.equals(folder.place) || Names.isBelow(folder.place, place);
    }

    /** Returns false if the name is known to stay. */
    private boolean visit(Folder parent, String place, FileInfo found) throws IOException {
        Fate fate = deleter.isKept(place) ? Fate.KEEP : judge.fateOf(place, found);
        if (fate == Fate.KEEP) return false;
        if (fate == Fate.DELETE) reopen(parent);
        if (found.isFolder()) return enter(place, found, fate == Fate.DELETE);
        return deleter.delete(place, found, deleter.keepsVersions()) && !deleter.keepsVersions();
    }

    private boolean enter(String place, FileInfo found, boolean doomed) throws SieveException {
        try {
            walker.enter(place);
        } catch (IOException e) {
            deleter.fail(place, e);
            return false;
        }
        open.push(new Folder(place, found, doomed));
        return true;
    }

    private void reopen(Folder folder) throws IOException {
        if (folder.reopened == null && (restoresRoot || !folder.place.isEmpty()) && !deleter.changesNothing())
            folder.reopened = backend.create(folder.place, folder.found);
    }

    private void leave() throws SieveException {
        Folder folder = open.element();
        boolean gone = folder.doomed && !folder.hasLeftovers && deleter.delete(folder.place, folder.found, false);
        open.pop();
        if (open.isEmpty()) deletedAll = gone;
        else open.element().hasLeftovers |= !gone;
        if (folder.reopened == null) return;
        try {
            if (gone) return;
            folder.reopened.finish(0, folder.found.metadata());
            IOException failure = backend.commit(List.of(folder.reopened), OnExists.REPLACE)
                    .get(0)
                    .failure();
            if (failure != null) throw failure;
        } catch (IOException e) {
            deleter.fail(folder.place, e);
        } finally {
            folder.reopened.abandon(false);
        }
    }

    @Override
    public void close() {
        walker.close();
        for (Folder folder : open) {
            if (folder.reopened != null) folder.reopened.abandon(false);
        }
    }
}
