package dev.sieve.internal.transfer;

import static java.util.Objects.requireNonNull;

import dev.sieve.FileResult;
import dev.sieve.OnExists;
import dev.sieve.SieveException;
import dev.sieve.internal.meta.Aspect;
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
import dev.sieve.internal.store.DisarmedLinks;
import dev.sieve.internal.store.DiskFullException;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.ForbiddenNameException;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.OpenFile;
import dev.sieve.internal.store.UnusableContentException;
import dev.sieve.internal.store.Upload;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.text.Remedy;
import java.io.IOException;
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
    private final Comparison comparison;
    private final Preserver preserver;
    private final @Nullable HardLinks hardLinks;

    /** What the workers have to tell, until the coordinator takes it. */
    private final Queue<Notices.Notice> notices = new ConcurrentLinkedQueue<>();

    private final Consumer<String> beforeFolderEnds;
    private @Nullable Snapshots snapshots;
    private @Nullable Overlap overlap;
    private boolean lone;

    /** Whether the destination's own folder is to be itemized as new, although it is made before it is offered. */
    private boolean newFolder;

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
        comparison = new Comparison(asked.modifyWindowSeconds());
        preserver = new Preserver(backend, base, asked.preserve(), comparison, dryRun);
        hardLinks = preserver.keeps(Aspect.HARD_LINKS) ? new HardLinks(backend, base, comparison, dryRun) : null;
    }

    Mirror mirror() {
        return mirror;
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
        if (hardLinks != null) hardLinks.forgetSettled();
        for (IncomingEntry entry : offered) {
            if (entry.compared) continue;
            try {
                if (entry.answer == null) entry.answer = compare(entry);
                if (entry.answer instanceof Verdict && entry.upload != null) adopted.add(entry);
                if (hardLinks != null) hardLinks.note(entry);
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
            boolean updated = Verdict.UPDATED.equals(entry.answer);
            entry.answer = verdict.failed()
                    ? wantInstead(entry)
                    : new Verdict(FileResult.Outcome.UNCHANGED, verdict.detail(), updated);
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
        Verdict objection = entry.kind() == Entry.Kind.LINK ? admitLink(incoming) : null;
        if (entry.kind() == Entry.Kind.SPECIAL) objection = preserver.objectToSpecial(entry);
        if (objection != null) return objection;
        FileInfo existing = pretended ? null : backend.stat(incoming.place);
        if (existing != null && mirror.isInTheWay(entry, incoming.place, existing)) {
            if (!mirror.makeWay(entry, incoming.place, existing)) return null;
            existing = null;
        }
        Answers.Answer answer =
                entry.kind() == Entry.Kind.FOLDER ? compareFolder(incoming) : compareFile(incoming, existing);
        if (asked.itemize()) itemize(incoming, newFolder && entry.name().isEmpty() ? null : existing, answer);
        return answer;
    }

    private void itemize(IncomingEntry incoming, @Nullable FileInfo existing, Answers.Answer answer)
            throws IOException {
        if (answer instanceof Verdict verdict && !verdict.isDelivered()) return;
        if (incoming.place.isEmpty() && !preserver.setsRoot(incoming.entry)) return;
        if (existing == null && snapshots != null && incoming.entry.kind() == Entry.Kind.FOLDER)
            snapshots.find(incoming);
        String changes = new Itemizer(backend, preserver, comparison).describe(incoming, existing, answer);
        String name = incoming.entry.name().isEmpty() ? "." : incoming.entry.name();
        if (changes != null) notices.add(new Notices.Notice(Notices.Kind.CHANGED, name, changes));
    }

    private Answers.Answer compareFile(IncomingEntry incoming, @Nullable FileInfo existing) throws IOException {
        Entry entry = incoming.entry;
        boolean same = false;
        if (existing != null) {
            if (existing.isFolder()) throw new IOException("a folder has that name; move it, or rename the file");
            if (existing.isSpecial() && !mayReplaceSpecial(entry))
                throw new IOException("a device, pipe or socket has that name; choose another");
            if (asked.update() && comparison.isNewer(existing, entry)) return passedOver(NEWER);
            same = comparison.isSame(incoming.toStore, backend, incoming.place, existing);
            // A hard link to the source is an unchanged copy, but it is no second one that would allow a removal.
            if (Overlap.isSource(entry, existing) && (!same || entry.identity().probe() != 0)) throw Overlap.sameFile();
            if (rules.onExists() == OnExists.KEEP)
                return same ? requireNonNull(preserver.adopt(incoming, existing, existing.metadata())) : KEPT;
            if (existing.isFile()) incoming.oldCopy = new Backend.Place(backend, incoming.place);
        }
        Answers.Answer spared = spare(incoming, existing, same);
        if (spared != null) return spared;
        return dryRun ? Verdict.STORED : want(incoming);
    }

    /** Whoever names /dev/null as the destination of one file does not mean to replace it. */
    private boolean mayReplaceSpecial(Entry entry) {
        return entry.kind() == Entry.Kind.SPECIAL || (!lone && (preserver.keeps(Aspect.DEVICES) || mirror.deletes()));
    }

    /** Returns the answer for an entry whose content is here already: under its own name, another, or in a snapshot. */
    private Answers.@Nullable Answer spare(IncomingEntry incoming, @Nullable FileInfo existing, boolean same)
            throws IOException {
        if (hardLinks != null && incoming.entry.isLaterName() && !lone) {
            boolean hadContent = same || (snapshots != null && snapshots.find(incoming) != null);
            Answers.Answer linked = hardLinks.link(incoming, existing, hadContent);
            if (linked != null) return linked;
        }
        if (same) return preserver.adopt(incoming, requireNonNull(existing), preserver.metadataOf(incoming.entry));
        return snapshots == null ? null : snapshots.share(incoming, dryRun);
    }

    private Answers.Answer compareFolder(IncomingEntry folder) throws IOException {
        if (dryRun || (folder.place.isEmpty() && !preserver.setsRoot(folder.entry))) return Verdict.UNCHANGED;
        if (!backend.can(Backend.Capability.FOLDERS)) {
            if (folder.entry.name().isEmpty()) return Verdict.UNCHANGED;
            // What is in a folder is offered straight after it, so the next entry shows whether it is empty.
            impliedFolder = folder;
            folder.emptyFolder = true;
        }
        return want(folder);
    }

    private Answers.Wanted want(IncomingEntry incoming) throws IOException {
        Entry entry = incoming.toStore;
        FileInfo.Kind kind = FileInfo.Kind.valueOf(entry.kind().name());
        Upload upload = backend.create(
                incoming.place, FileInfo.of(kind, entry.size(), preserver.metadataOf(entry), entry.target()));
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
            List<String> linkDests = asked.preserve().linkDests();
            if (!linkDests.isEmpty())
                snapshots = new Snapshots(
                        backend,
                        folder,
                        linkDests,
                        preserver,
                        comparison,
                        text -> notices.add(new Notices.Notice(Notices.Kind.NOTE, "", text)));
            newFolder = asked.itemize() && backend.stat(folder) == null;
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

    /** Returns the objection to a link, if there is one. A link that points outside is treated as a device is. */
    private @Nullable Verdict admitLink(IncomingEntry incoming) throws ForbiddenNameException {
        Entry link = incoming.entry;
        String place = incoming.place;
        if (!backend.can(Backend.Capability.LINKS)) return passedOver("this kind of store keeps no links");
        if (link.target().isEmpty() || link.target().indexOf('\0') >= 0)
            throw new ForbiddenNameException("its target is no name");
        if (!rules.unsafeLinks() && !Names.staysInside(place, link.target())) {
            if (!preserver.keeps(Aspect.DEVICES) || !backend.can(Backend.Capability.DEVICES))
                return passedOver("a link that may point out of the folder; " + Remedy.UNSAFE_LINKS);
            if (!backend.can(Backend.Capability.PRIVILEGES))
                incoming.toStore = link.withTarget(DisarmedLinks.disarm(link.target()));
        }
        String suffix = backend.storedName("");
        boolean confusing = !suffix.isEmpty() && place.endsWith(suffix);
        return confusing ? passedOver("a link whose name could be that of an encrypted file") : null;
    }

    /** Makes finished entries visible and durable, and gives each its verdict. */
    List<IncomingEntry> commit(List<IncomingEntry> finished) throws SieveException {
        if (hardLinks == null) commitTogether(finished);
        else hardLinks.commit(finished, this::commitTogether);
        return finished;
    }

    private void commitTogether(List<IncomingEntry> finished) throws SieveException {
        if (finished.isEmpty()) return;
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
    }

    private Verdict verdictOf(IncomingEntry entry, Backend.Committed result) throws SieveException {
        if (entry.emptyFolder) return passedOver("this kind of store keeps no empty folders");
        if (result.failure() != null) return explain(result.failure());
        return result.placed() ? preserver.placed(result.warning()) : KEPT;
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
