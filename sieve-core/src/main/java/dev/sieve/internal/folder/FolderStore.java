package dev.sieve.internal.folder;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.sieve.FileResult;
import dev.sieve.OnExists;
import dev.sieve.SieveException;
import dev.sieve.internal.mark.DocumentChangedException;
import dev.sieve.internal.pipeline.ContentDigest;
import dev.sieve.internal.pipeline.Store;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.wire.Attributes;
import dev.sieve.internal.wire.Entry;
import dev.sieve.internal.wire.Faults;
import dev.sieve.internal.wire.Request;
import dev.sieve.internal.wire.Verdict;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Stores one request's entries under a root, and nothing outside it. */
public final class FolderStore implements Store {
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
    private final String base;
    private final boolean mayRename;
    private final boolean dryRun;
    private final Rules rules;
    private final Folders folders;
    private final Syncs syncs = new Syncs();
    private final Semaphore resumeSlots = new Semaphore(MAX_WAITING_RESUMES);

    private @Nullable Duration keepPartial;
    private boolean started;
    private boolean renaming;

    /** Refuses a request whose path leads out of the root, which must exist. */
    public FolderStore(Path root, Request.Put request, Rules rules) throws SieveException {
        this.root = root;
        this.rules = rules;
        base = Names.normalise(request.path());
        mayRename = request.single() && !Names.meansContents(request.path());
        dryRun = request.dryRun();
        folders = new Folders(root);
    }

    /** Returns a folder in a root, made durably if need be, that can be a root itself. */
    public static Path subfolder(Path root, String name) throws SieveException {
        try {
            Path folder = new Folders(root).make(name, false);
            Stat.force(root);
            return folder;
        } catch (IOException e) {
            throw new SieveException(
                    SieveException.Kind.STORAGE, "cannot make the folder " + name + ": " + Causes.of(e), e);
        }
    }

    /** Makes it sweep each folder that it receives, for a receiver that has no folder of its own to watch over. */
    public FolderStore sweeping(Duration keepPartial) {
        this.keepPartial = keepPartial;
        return this;
    }

    /** Returns the name, relative to the root, under which an entry is stored. */
    public String placeOf(String entryName) {
        return renaming ? base : Names.join(base, entryName);
    }

    @Override
    public Admission admit(Entry entry) throws IOException {
        if (started && renaming) throw Faults.violation("a second entry in a request for one file");
        if (!started) start(entry);
        boolean topFolder = entry.name().isEmpty() && entry.kind() == Entry.Kind.FOLDER;
        String fault = topFolder ? null : Names.fault(entry.name());
        if (fault != null) throw new ForbiddenNameException(fault);
        if (entry.kind() == Entry.Kind.STREAM && !renaming) {
            throw new SieveException(
                    SieveException.Kind.USAGE, "standard input needs a file name; end the destination with one");
        }
        String name = placeOf(entry.name());
        try {
            return entry.kind() == Entry.Kind.FOLDER ? admitFolder(entry, name) : admitLeaf(entry, name);
        } catch (InvalidPathException e) {
            throw new IOException("this file system cannot hold such a name", e);
        }
    }

    /** As with rsync and cp, a lone file takes the destination's name unless that is a folder. */
    private void start(Entry first) throws SieveException {
        started = true;
        try {
            if (mayRename && first.kind() != Entry.Kind.FOLDER) {
                Path parent = folders.find(Names.parent(base));
                Stat there = parent == null ? null : Stat.ifExists(parent.resolve(RawPaths.of(Names.last(base))));
                // A link to a folder is refused below, rather than replaced by a file that was meant to go into it.
                renaming = there == null || !(there.isFolder() || Files.isDirectory(root.resolve(RawPaths.of(base))));
            }
            String folder = renaming ? Names.parent(base) : base;
            if (dryRun) folders.find(folder);
            else folders.make(folder, false);
        } catch (ForbiddenNameException e) {
            throw new SieveException(SieveException.Kind.REFUSED, Causes.of(e) + "; name a real folder", e);
        } catch (IOException e) {
            throw new SieveException(
                    SieveException.Kind.STORAGE,
                    "cannot store into " + base + ": " + Causes.of(e) + "; choose another destination",
                    e);
        }
    }

    private Admission admitFolder(Entry entry, String name) throws IOException {
        // The root's own mode and time are not a peer's to set.
        if (dryRun || name.isEmpty()) return new Settled(Verdict.UNCHANGED);
        return new IncomingFolder(folders, folders.make(name, true), entry.attributes(), keepPartial);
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
        return link ? new IncomingLink(this, entry, target) : new IncomingFile(this, entry, target);
    }

    private static boolean isSame(Entry entry, Path target, Stat existing) throws IOException {
        if (entry.kind() == Entry.Kind.LINK) {
            return existing.isLink()
                    && RawPaths.text(Files.readSymbolicLink(target)).equals(RawPaths.text(RawPaths.of(entry.target())));
        }
        if (entry.kind() != Entry.Kind.FILE || !existing.isRegular() || existing.size() != entry.size()) return false;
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
}
