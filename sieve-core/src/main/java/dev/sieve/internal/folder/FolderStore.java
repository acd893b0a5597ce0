package dev.sieve.internal.folder;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.sieve.FileResult;
import dev.sieve.OnExists;
import dev.sieve.SieveException;
import dev.sieve.internal.mark.DocumentChangedException;
import dev.sieve.internal.protocol.Attributes;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Request;
import dev.sieve.internal.protocol.Verdict;
import dev.sieve.internal.store.FileRangeReader;
import dev.sieve.internal.store.ForbiddenNameException;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.RawPaths;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.transfer.ContentDigest;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Stores one request's entries under a root, and nothing outside it. */
public final class FolderStore implements Depot.Inbox {
    /**
     * The receiver's own choices.
     *
     * @param unsafeLinks whether to store links that point out of the root; Sieve itself follows none
     */
    public record Rules(OnExists onExists, boolean unsafeLinks) {}

    /** Each resumed file stays open from its offer until its turn comes. */
    private static final int MAX_WAITING_RESUMES = 32;

    private static final long FULL_DISK_BYTES = 64 * 1024;

    private final Path root;
    private final Destination destination;
    private final Destination.Ground ground = new Ground();
    private final @Nullable Seal seal;
    private final boolean dryRun;
    private final Rules rules;
    private final Folders folders;
    private final Syncs syncs = new Syncs();
    private final Semaphore resumeSlots = new Semaphore(MAX_WAITING_RESUMES);

    private @Nullable Sweeper sweeper;

    /** Refuses a request whose path leads out of the root, which must exist. */
    public FolderStore(Path root, Request.Put request, Rules rules) throws SieveException {
        this(root, request, rules, null);
    }

    FolderStore(Path root, Request.Put request, Rules rules, @Nullable Seal seal) throws SieveException {
        this.root = root;
        this.rules = rules;
        this.seal = seal;
        destination = new Destination(request, seal);
        dryRun = request.dryRun();
        folders = new Folders(root);
    }

    /** Makes it sweep each folder that it receives, for a receiver that has no folder of its own to watch over. */
    public FolderStore sweeping(Duration keepPartial) {
        sweeper = new Sweeper(keepPartial);
        return this;
    }

    @Override
    public String reportedName(Entry entry) {
        return destination.reportedName(entry);
    }

    @Override
    public String placeOf(String reportedName) {
        return destination.placeOf(reportedName);
    }

    @Override
    public @Nullable Path fileAt(String place) {
        Path path = root.resolve(RawPaths.of(place));
        return Files.isRegularFile(path, NOFOLLOW_LINKS) ? path : null;
    }

    @Override
    public Admission admit(Entry entry) throws IOException {
        String name = destination.admit(entry, ground);
        try {
            return entry.kind() == Entry.Kind.FOLDER ? admitFolder(entry, name) : admitLeaf(entry, name);
        } catch (InvalidPathException e) {
            throw new IOException("this file system cannot hold such a name", e);
        }
    }

    private Admission admitFolder(Entry entry, String name) throws IOException {
        // The root's own mode and time are not a peer's to set.
        if (dryRun || name.isEmpty()) return new Settled(Verdict.UNCHANGED);
        return new IncomingFolder(folders, folders.make(name, true), entry.attributes(), sweeper);
    }

    private Admission admitLeaf(Entry entry, String name) throws IOException {
        boolean link = entry.kind() == Entry.Kind.LINK;
        if (link && (entry.target().isEmpty() || entry.target().indexOf('\0') >= 0)) {
            throw new ForbiddenNameException("its target is no name");
        }
        if (link && !rules.unsafeLinks() && !Names.staysInside(name, entry.target())) {
            return new Settled(new Verdict(
                    FileResult.Outcome.PASSED_OVER,
                    "a link that may point out of the folder; a receiver with --unsafe-links keeps it"));
        }
        if (link && seal != null && name.endsWith(seal.suffix())) {
            return new Settled(new Verdict(
                    FileResult.Outcome.PASSED_OVER, "a link whose name could be that of an encrypted file"));
        }
        Path parent = dryRun ? folders.find(Names.parent(name)) : folders.make(Names.parent(name), false);
        if (parent == null) return new Settled(Verdict.STORED);
        Path target = parent.resolve(RawPaths.of(Names.last(name)));
        Stat existing = Stat.ifExists(target);
        if (existing != null) {
            if (existing.isFolder()) throw new IOException("a folder has that name; move it, or rename the file");
            if (!existing.isRegular() && !existing.isLink()) {
                throw new IOException("a device, pipe or socket has that name; choose another");
            }
            if (isSame(entry, target, existing)) {
                if (!dryRun) refresh(entry, target, existing);
                return new Settled(Verdict.UNCHANGED);
            }
            if (rules.onExists() == OnExists.KEEP) return new Settled(Placement.KEPT);
        }
        if (dryRun) return new Settled(Verdict.STORED);
        if (link) return new IncomingLink(this, entry, target);
        // Going on with a sealed file would take its key, and other bytes must never be sealed under that.
        if (seal != null) return seal.around(new IncomingFile(this, target, false));
        return new IncomingFile(this, target, entry.size() > IncomingFile.RESUMABLE_BYTES);
    }

    private boolean isSame(Entry entry, Path target, Stat existing) throws IOException {
        if (entry.kind() == Entry.Kind.LINK) {
            return existing.isLink()
                    && RawPaths.text(Files.readSymbolicLink(target)).equals(RawPaths.text(RawPaths.of(entry.target())));
        }
        if (entry.kind() != Entry.Kind.FILE || !existing.isRegular()) return false;
        if (seal != null) {
            return existing.hasTime(entry.attributes().modified())
                    && seal.holds(
                            entry,
                            existing.size(),
                            () -> new FileRangeReader(FileChannel.open(target, NOFOLLOW_LINKS)));
        }
        if (existing.size() != entry.size()) return false;
        if (entry.digest().length == 0)
            return existing.hasTime(entry.attributes().modified());
        try (DiskFile content = new DiskFile(target)) {
            return MessageDigest.isEqual(ContentDigest.of(content), entry.digest());
        } catch (AccessDeniedException | DocumentChangedException cannotTell) {
            return false;
        }
    }

    private void refresh(Entry entry, Path target, Stat existing) throws IOException {
        Attributes attributes = rules.onExists() == OnExists.KEEP ? existing.attributes() : entry.attributes();
        if (existing.isRegular() && existing.attributes().mode() != attributes.mode()) {
            // Another client may have put a link there since we looked.
            Stat.setPermissions(target, attributes.mode(), NOFOLLOW_LINKS);
        }
        if (entry.digest().length == 0 && !existing.isLink()) return;
        // The sender may now delete its source, so this copy must be durable. And if the two are one file, setting
        // the time shows the sender a change, and it keeps it.
        Stat.setModified(target, attributes.modified());
        if (existing.isRegular()) folders.vouchedFor(target);
        folders.changed(requireNonNull(target.getParent()));
    }

    Verdict publish(Path finished, Path target) throws IOException {
        folders.changed(requireNonNull(target.getParent()));
        return Placement.place(finished, target, rules.onExists());
    }

    @Override
    public void sync() throws IOException {
        folders.sync(syncs);
    }

    @Override
    public Verdict explain(IOException failure) {
        String cause = Causes.of(failure);
        if (failure instanceof ForbiddenNameException) return new Verdict(FileResult.Outcome.FORBIDDEN, cause);
        // The JDK gives no error number, and the words depend on the locale.
        boolean full = cause.startsWith("no space") || cause.contains("quota");
        if (full || (failure.getClass() == IOException.class && root.toFile().getUsableSpace() < FULL_DISK_BYTES)) {
            return new Verdict(
                    FileResult.Outcome.NO_SPACE, "the receiver's disk is full (" + cause + "); free some space there");
        }
        return new Verdict(FileResult.Outcome.UNSTORABLE, "the receiver cannot store it: " + cause);
    }

    Syncs syncs() {
        return syncs;
    }

    Semaphore resumeSlots() {
        return resumeSlots;
    }

    private final class Ground implements Destination.Ground {
        @Override
        public boolean isFolder(String name) throws SieveException {
            try {
                Path parent = folders.find(Names.parent(name));
                Stat there = parent == null ? null : Stat.ifExists(parent.resolve(RawPaths.of(Names.last(name))));
                // A link to a folder is refused later, rather than replaced by a file that was meant to go into it.
                return there != null && (there.isFolder() || Files.isDirectory(root.resolve(RawPaths.of(name))));
            } catch (IOException e) {
                throw refusal(e);
            }
        }

        @Override
        public void prepare(String folder) throws SieveException {
            try {
                if (dryRun) folders.find(folder);
                else folders.make(folder, false);
            } catch (IOException e) {
                throw refusal(e);
            }
        }

        private SieveException refusal(IOException cause) {
            if (cause instanceof ForbiddenNameException) {
                return new SieveException(
                        SieveException.Kind.REFUSED, Causes.of(cause) + "; name a real folder", cause);
            }
            return new SieveException(
                    SieveException.Kind.STORAGE,
                    "cannot store into " + destination.base() + ": " + Causes.of(cause)
                            + "; choose another destination",
                    cause);
        }
    }
}
