package dev.sieve.internal.transfer;

import static java.util.Objects.requireNonNull;

import dev.sieve.FileResult;
import dev.sieve.OnExists;
import dev.sieve.SieveException;
import dev.sieve.internal.mark.Document.DocumentChangedException;
import dev.sieve.internal.protocol.Answers;
import dev.sieve.internal.protocol.Attributes;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.protocol.MirrorRules;
import dev.sieve.internal.protocol.Notices;
import dev.sieve.internal.protocol.Request;
import dev.sieve.internal.protocol.Verdict;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.Cancellation;
import dev.sieve.internal.store.DiskFullException;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.ForbiddenNameException;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.OpenFile;
import dev.sieve.internal.store.RawPaths;
import dev.sieve.internal.store.UnusableContentException;
import dev.sieve.internal.store.Upload;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.text.Remedy;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The rules for what one request stores, for every backend: where an entry goes, and whether it is skipped, kept out or
 * only pretended. One worker compares offers while another commits.
 */
public final class Destination {
    /**
     * The receiver's own choices.
     *
     * @param unsafeLinks whether to store links that point out of the root; Sieve itself follows none
     * @param allowDelete whether a request may delete, and an entry may replace one of another kind
     */
    public record Rules(OnExists onExists, boolean unsafeLinks, boolean allowDelete) {}

    /** The detail for a file that {@link MirrorRules#update} leaves alone. */
    public static final String NEWER = "the receiver's file is newer";

    private static final Verdict KEPT = passedOver("the receiver keeps the file that it has");

    private final Backend backend;
    private final Rules rules;
    private final String base;
    private final boolean mayRename;
    private final boolean dryRun;
    private final MirrorRules asked;
    private final Mirror mirror;

    /** What the workers have to tell, until the coordinator takes it. */
    private final Queue<Notices.Notice> notices = new ConcurrentLinkedQueue<>();

    private final Consumer<String> beforeFolderEnds;
    private @Nullable Overlap overlap;
    private boolean lone;

    /** The last entry, if it is a folder that the backend keeps only while something is in it. */
    private @Nullable IncomingEntry impliedFolder;

    /**
     * Refuses a request whose path leads out of the backend.
     *
     * @param beforeFolderEnds may still change a folder, whose time is set afterwards
     */
    public Destination(Backend backend, Request.Put request, Rules rules, Consumer<String> beforeFolderEnds)
            throws SieveException {
        this.backend = backend;
        this.rules = rules;
        this.beforeFolderEnds = beforeFolderEnds;
        base = Names.normalise(request.path());
        mayRename = request.single() && !Names.meansContents(request.path());
        dryRun = request.dryRun();
        asked = request.mirror();
        mirror = new Mirror(backend, base, request, rules, notices::add);
    }

    Mirror mirror() {
        return mirror;
    }

    Backend backend() {
        return backend;
    }

    Notices.@Nullable Notice pollNotice() {
        return notices.poll();
    }

    /**
     * Gives each entry its answer, and an upload if it is wanted. It stops at an entry whose place takes long to free, and
     * must then be called again with the same list.
     */
    List<IncomingEntry> compare(List<IncomingEntry> offered) throws SieveException {
        List<IncomingEntry> adopted = new ArrayList<>();
        for (IncomingEntry entry : offered) {
            if (entry.compared) continue;
            try {
                if (entry.answer == null) entry.answer = compare(entry);
                if (entry.answer instanceof Verdict && entry.upload != null) adopted.add(entry);
            } catch (IOException e) {
                entry.answer = explain(e);
                entry.abandon(false);
            }
            if (entry.answer == null) break;
            entry.compared = true;
            mirror.onAnswered(entry.entry, entry.answer);
        }
        // The sender may delete a source on hearing that we have it, so that must be durable first.
        for (IncomingEntry entry : commit(adopted)) {
            Verdict verdict = requireNonNull(entry.verdict);
            entry.answer =
                    verdict.failed() ? wantInstead(entry) : new Verdict(FileResult.Outcome.UNCHANGED, verdict.detail());
        }
        return offered;
    }

    /** A copy that cannot be adopted, such as another user's, is treated as a different file. */
    private Answers.Answer wantInstead(IncomingEntry entry) throws SieveException {
        entry.verdict = null;
        try {
            return rules.onExists() == OnExists.KEEP ? KEPT : want(entry);
        } catch (IOException e) {
            entry.abandon(false);
            return explain(e);
        }
    }

    /** Returns null if the place is not yet free. */
    private Answers.@Nullable Answer compare(IncomingEntry incoming) throws IOException {
        Entry entry = incoming.entry;
        place(incoming);
        boolean pretended = mirror.isInPretendedFolder(incoming.place);
        if (!pretended) requireNonNull(overlap).checkFolders(entry, incoming.place);
        if (impliedFolder != null && Names.isBelow(impliedFolder.place, incoming.place))
            impliedFolder.emptyFolder = false;
        impliedFolder = null;
        Verdict objection = entry.kind() == Entry.Kind.LINK ? objectToLink(entry, incoming.place) : null;
        if (objection != null) return objection;
        FileInfo existing = pretended ? null : backend.stat(incoming.place);
        if (existing != null && mirror.isInTheWay(entry, incoming.place, existing)) {
            if (!mirror.makeWay(entry, incoming.place, existing)) return null;
            existing = null;
        }
        Answers.Answer answer =
                entry.kind() == Entry.Kind.FOLDER ? compareFolder(incoming) : compareFile(incoming, existing);
        if (asked.itemize() && !incoming.place.isEmpty()) itemize(entry, existing, answer);
        return answer;
    }

    private void itemize(Entry entry, @Nullable FileInfo existing, Answers.Answer answer) {
        if (answer instanceof Verdict verdict && !verdict.isDelivered()) return;
        boolean sameTime = existing != null && hasTime(existing, entry);
        String changes = Itemizer.describe(entry, existing, !answer.equals(Verdict.UNCHANGED), sameTime);
        String name = entry.name().isEmpty() ? "." : entry.name();
        if (changes != null) notices.add(new Notices.Notice(Notices.Kind.CHANGED, name, changes));
    }

    private Answers.Answer compareFile(IncomingEntry incoming, @Nullable FileInfo existing) throws IOException {
        Entry entry = incoming.entry;
        if (existing != null) {
            if (existing.isFolder()) throw new IOException("a folder has that name; move it, or rename the file");
            if (!existing.isFile() && !existing.isLink())
                throw new IOException("a device, pipe or socket has that name; choose another");
            if (asked.update() && isNewer(existing, entry)) return passedOver(NEWER);
            boolean same = isSame(entry, incoming.place, existing);
            // A hard link to the source is an unchanged copy, but it is no second one that would allow a removal.
            if (Overlap.isSource(entry, existing) && (!same || entry.identity().probe() != 0)) throw Overlap.sameFile();
            if (same) {
                FileInfo.Metadata metadata =
                        rules.onExists() == OnExists.KEEP ? existing.metadata() : metadataOf(entry.attributes());
                if (dryRun) return Verdict.UNCHANGED;
                incoming.upload = backend.adopt(incoming.place, existing, metadata);
                // An older sender has only this to go by: if the two are one file, it sees it change and keeps it.
                if (entry.digest().length > 0 || existing.isLink()) incoming.upload.finish(entry.size(), metadata);
                return Verdict.UNCHANGED;
            }
            if (rules.onExists() == OnExists.KEEP) return KEPT;
            if (existing.isFile()) incoming.oldCopy = incoming.place;
        }
        return dryRun ? Verdict.STORED : want(incoming);
    }

    private Answers.Answer compareFolder(IncomingEntry folder) throws IOException {
        // The root's own mode and time are not a peer's to set.
        if (dryRun || folder.place.isEmpty()) return Verdict.UNCHANGED;
        if (!backend.can(Backend.Capability.FOLDERS)) {
            if (folder.entry.name().isEmpty()) return Verdict.UNCHANGED;
            // What is in a folder is offered straight after it, so the next entry shows whether it is empty.
            impliedFolder = folder;
            folder.emptyFolder = true;
        }
        return want(folder);
    }

    private Answers.Wanted want(IncomingEntry incoming) throws IOException {
        Entry entry = incoming.entry;
        FileInfo.Kind kind = FileInfo.Kind.valueOf(entry.kind().name());
        Upload upload = backend.create(
                incoming.place, FileInfo.of(kind, entry.size(), metadataOf(entry.attributes()), entry.target()));
        incoming.upload = upload;
        OpenFile partial = upload.partial();
        Answers.Wanted wanted = partial == null || partial.size() == 0
                ? Answers.Wanted.WHOLE
                : ContentDigest.describe(new FileDocument(partial, "", Cancellation.NEVER));
        boolean patchable = incoming.oldCopy != null
                && entry.kind() == Entry.Kind.FILE
                && backend.can(Backend.Capability.READ_BACK);
        return patchable ? wanted.withOldCopy() : wanted;
    }

    /** Checks an entry's name, and works out its name in the backend. */
    private void place(IncomingEntry incoming) throws IOException {
        Entry entry = incoming.entry;
        if (lone) throw Faults.violation("a second entry in a request for one file");
        if (overlap == null) start(entry);
        incoming.place = lone ? base : Names.join(base, entry.name());
        if (lone && entry.hasContent() && !asked.suffix().isEmpty()) {
            incoming.place += asked.suffix();
            if (!asked.suffix().matches("\\.\\w+") || Names.fault(incoming.place) != null)
                throw new ForbiddenNameException("its extension cannot be added to that name");
        }
        String fault = entry.name().isEmpty() && entry.kind() == Entry.Kind.FOLDER ? null : Names.fault(entry.name());
        if (fault != null) throw new ForbiddenNameException(fault);
        if (entry.kind() == Entry.Kind.STREAM && !lone) {
            throw new SieveException(
                    SieveException.Kind.USAGE, "standard input needs a file name; end the destination with one");
        }
    }

    /** As with rsync and cp, a lone file takes the destination's name unless that is a folder. */
    private void start(Entry first) throws SieveException {
        try {
            lone = mayRename && first.kind() != Entry.Kind.FOLDER && !isFolder(base);
            String folder = lone ? Names.parent(base) : base;
            // A look inside the folder fails wherever making it would.
            if (dryRun) backend.stat(Names.join(folder, "x"));
            else backend.makeFolder(folder);
            overlap = new Overlap(backend, folder);
        } catch (SieveException fatal) {
            throw fatal;
        } catch (ForbiddenNameException e) {
            throw new SieveException(SieveException.Kind.REFUSED, Causes.of(e), "name a real folder", e);
        } catch (IOException e) {
            throw new SieveException(
                    SieveException.Kind.STORAGE,
                    "cannot store into " + base + ": " + Causes.of(e),
                    "choose another destination",
                    e);
        }
    }

    /** A link to a folder counts, so that it is refused and not replaced by a file that was meant to go into it. */
    private boolean isFolder(String name) throws IOException {
        FileInfo there = backend.stat(name);
        return there != null && (there.isFolder() || (there.isLink() && backend.leadsToFolder(name)));
    }

    private @Nullable Verdict objectToLink(Entry link, String place) throws ForbiddenNameException {
        if (!backend.can(Backend.Capability.LINKS)) return passedOver("this kind of store keeps no links");
        if (link.target().isEmpty() || link.target().indexOf('\0') >= 0)
            throw new ForbiddenNameException("its target is no name");
        if (!rules.unsafeLinks() && !Names.staysInside(place, link.target())) {
            return passedOver("a link that may point out of the folder; " + Remedy.UNSAFE_LINKS);
        }
        String suffix = backend.storedName("");
        boolean confusing = !suffix.isEmpty() && place.endsWith(suffix);
        return confusing ? passedOver("a link whose name could be that of an encrypted file") : null;
    }

    private boolean hasTime(FileInfo existing, Entry entry) {
        Instant offered = entry.attributes().modified();
        if (asked.modifyWindowSeconds() == 0) return existing.hasTime(offered);
        return Math.abs(existing.modified().getEpochSecond() - offered.getEpochSecond()) <= asked.modifyWindowSeconds();
    }

    private boolean isNewer(FileInfo existing, Entry entry) {
        return entry.kind() == Entry.Kind.FILE
                && existing.isFile()
                && !hasTime(existing, entry)
                && existing.modified().isAfter(entry.attributes().modified());
    }

    private boolean isSame(Entry entry, String place, FileInfo existing) throws IOException {
        if (entry.kind() == Entry.Kind.LINK) {
            return existing.isLink() && RawPaths.of(existing.target()).equals(RawPaths.of(entry.target()));
        }
        if (entry.kind() != Entry.Kind.FILE || !existing.isFile()) return false;
        if (entry.digest().length == 0) {
            return hasTime(existing, entry) && backend.hasSize(place, existing, entry.size());
        }
        // An encrypted file is sent again, because a stored digest would let a thief test guesses.
        if (!backend.can(Backend.Capability.READ_BACK) || !backend.hasSize(place, existing, entry.size())) return false;
        try (FileDocument content = new FileDocument(backend.open(place), "", Cancellation.NEVER)) {
            return MessageDigest.isEqual(ContentDigest.of(content), entry.digest());
        } catch (AccessDeniedException | DocumentChangedException cannotTell) {
            return false;
        }
    }

    /** Makes finished entries visible and durable, and gives each its verdict. */
    List<IncomingEntry> commit(List<IncomingEntry> finished) throws SieveException {
        if (finished.isEmpty()) return finished;
        List<Upload> uploads = new ArrayList<>();
        for (IncomingEntry entry : finished) {
            if (entry.entry.kind() == Entry.Kind.FOLDER) beforeFolderEnds.accept(entry.place);
            uploads.add(requireNonNull(entry.upload));
            entry.upload = null;
        }
        List<Backend.Committed> results;
        try {
            results = backend.commit(uploads, rules.onExists());
        } catch (IOException e) {
            if (e instanceof SieveException fatal) throw fatal;
            results = Collections.nCopies(uploads.size(), Backend.Committed.failed(e));
        }
        for (int i = 0; i < finished.size(); i++) finished.get(i).verdict = verdictOf(finished.get(i), results.get(i));
        return finished;
    }

    private Verdict verdictOf(IncomingEntry entry, Backend.Committed result) throws SieveException {
        if (entry.emptyFolder) return passedOver("this kind of store keeps no empty folders");
        if (result.failure() != null) return explain(result.failure());
        return result.placed() ? new Verdict(FileResult.Outcome.STORED, result.warning()) : KEPT;
    }

    /** Puts the failure of one entry into words. A failure of the whole backend is thrown. */
    static Verdict explain(IOException failure) throws SieveException {
        if (failure instanceof SieveException fatal) throw fatal;
        String cause = Causes.of(failure);
        if (failure instanceof ForbiddenNameException) return new Verdict(FileResult.Outcome.FORBIDDEN, cause);
        if (failure instanceof UnusableContentException) return new Verdict(FileResult.Outcome.UNREADABLE, cause);
        if (failure instanceof DiskFullException) {
            return new Verdict(
                    FileResult.Outcome.NO_SPACE, "the receiver's disk is full (" + cause + "); free some space there");
        }
        return new Verdict(FileResult.Outcome.UNSTORABLE, "the receiver cannot store it: " + cause);
    }

    static FileInfo.Metadata metadataOf(Attributes attributes) {
        return new FileInfo.Metadata(attributes.mode(), attributes.modified());
    }

    private static Verdict passedOver(String reason) {
        return new Verdict(FileResult.Outcome.PASSED_OVER, reason);
    }
}
