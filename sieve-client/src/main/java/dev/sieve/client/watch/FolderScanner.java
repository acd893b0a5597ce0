package dev.sieve.client.watch;

import static java.util.Objects.requireNonNull;

import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.ForbiddenNameException;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.TreeWalker;
import dev.sieve.internal.text.Causes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells the backlog of files, from events and from walks. It has a thread of its own, so a transfer delays nothing. */
final class FolderScanner implements FolderEvents.Sink, AutoCloseable {
    private static final long FOLLOW_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long FULL_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final int ENTRIES_A_STEP = 256;

    /** These report only the changes that this machine makes. */
    private static final Pattern SHARED =
            Pattern.compile("nfs.*|cifs|smb.*|9p|virtiofs|vboxsf|ceph|lustre|fuse(\\..*)?");

    private final WatchedFolder tree;
    private final Backlog backlog;
    private final Deliveries deliveries;
    private final FolderEvents events;
    private final Rescans rescans;
    private final NoteLimiter notes;
    private final LongSupplier clock;
    private @Nullable Scan walk;
    private boolean wholeScan;
    private boolean firstScan = true;
    private boolean missing;
    private boolean shared;
    private long workNanos;
    private long followedNanos;

    FolderScanner(
            WatchedFolder tree,
            Backlog backlog,
            Deliveries deliveries,
            FolderEvents events,
            Rescans rescans,
            NoteLimiter notes,
            LongSupplier clock) {
        this.tree = tree;
        this.backlog = backlog;
        this.deliveries = deliveries;
        this.events = events;
        this.rescans = rescans;
        this.notes = notes;
        this.clock = clock;
        shared = isShared();
    }

    /** Returns how long to wait for events before the next step. */
    long idleNanos() {
        if (missing) return FOLLOW_NANOS;
        if (!backlog.hasRoom()) return FULL_NANOS;
        return walk != null ? 0 : Math.min(FOLLOW_NANOS, rescans.nanosUntilDue(hasGaps()));
    }

    /** Hears the events that come within a time, and walks a little. */
    void step(long waitNanos) throws InterruptedException {
        events.poll(waitNanos, this);
        long start = clock.getAsLong();
        if (start - followedNanos >= FOLLOW_NANOS) follow();
        for (int entries = 0; entries < ENTRIES_A_STEP && !missing && backlog.hasRoom(); entries++) {
            if (walk == null) {
                String folder = rescans.next(hasGaps());
                if (folder == null) break;
                wholeScan = folder.isEmpty();
                if (wholeScan && follow()) return;
                workNanos = 0;
                walk = new Scan(folder);
            }
            if (!walk.step()) {
                endWalk(workNanos + clock.getAsLong() - start);
                return;
            }
        }
        workNanos += clock.getAsLong() - start;
    }

    private void endWalk(long tookNanos) {
        stopWalk();
        if (!wholeScan) return;
        firstScan = false;
        events.endScan();
        deliveries.endScan();
        rescans.wholeScanEnded(tookNanos);
    }

    /** Says whether the folder has gone, come back or been replaced, which ends the walk that is under way. */
    private boolean follow() {
        followedNanos = clock.getAsLong();
        try {
            if (!tree.follow() && !missing) return false;
            notes.repeatable(tree.shown("") + (missing ? " is back" : " is another folder now") + "; watching it");
            missing = false;
            shared = isShared();
            rescans.want("");
        } catch (IOException e) {
            if (!missing) notes.repeatable("cannot watch " + tree.shown("") + ": " + Causes.of(e) + "; waiting for it");
            missing = true;
        }
        stopWalk();
        return true;
    }

    private boolean hasGaps() {
        return shared || events.hasGaps();
    }

    private boolean isShared() {
        try {
            return SHARED.matcher(Files.getFileStore(tree.path("")).type()).matches();
        } catch (IOException noMountTable) {
            return false;
        }
    }

    @Override
    public void touched(String name, boolean created) {
        try {
            FileSnapshot snapshot = tree.snapshot(name);
            if (!tree.counts(name, snapshot)) return;
            if (snapshot.kind() == FileSnapshot.Kind.FILE) {
                if (!backlog.saw(name, snapshot, false)) rescans.want(Names.parent(name));
            } else if (created) {
                rescans.want(name);
            }
        } catch (IOException e) {
            // Most likely it has gone again. If not, the next rescan says what is wrong.
        }
    }

    @Override
    public void missed(String folder) {
        rescans.want(folder);
    }

    private void stopWalk() {
        if (walk != null) walk.close();
        walk = null;
    }

    @Override
    public void close() {
        stopWalk();
        events.close();
    }

    /** A walk of one folder and all below it, an entry at a time, so that it can pause. */
    private final class Scan {
        private final Backend view = tree.view();
        private final TreeWalker walker = new TreeWalker(view);

        Scan(String folder) {
            try {
                if (folder.isEmpty() || tree.snapshot(folder).kind() == FileSnapshot.Kind.FOLDER) enter(folder);
            } catch (IOException e) {
                failed(folder, e);
            }
        }

        /** Deals with one more entry, and returns false at the end. */
        boolean step() {
            Backend.Child child = walker.next();
            if (child == null) return false;
            try {
                if (child.info() == null) throw requireNonNull(child.failure());
                visit(child.name(), FileSnapshot.of(child.info()));
            } catch (IOException e) {
                failed(child.name(), e);
            }
            return true;
        }

        private void visit(String name, FileSnapshot snapshot) throws IOException {
            if (!tree.counts(name, snapshot)) return;
            if (snapshot.kind() == FileSnapshot.Kind.FOLDER) enter(name);
            else if (!backlog.saw(name, snapshot, firstScan)) rescans.want(Names.parent(name));
        }

        /** Watches a folder before it lists it, so that a file is either in the listing or in an event. */
        private void enter(String name) throws IOException {
            events.watch(name, tree.path(name));
            walker.enter(name);
        }

        private void failed(String name, IOException cause) {
            if (cause instanceof NoSuchFileException || cause instanceof ForbiddenNameException) return;
            notes.accept("cannot read " + tree.shown(name) + ": " + Causes.of(cause) + "; each rescan tries again");
        }

        void close() {
            walker.close();
            view.close();
        }
    }
}
