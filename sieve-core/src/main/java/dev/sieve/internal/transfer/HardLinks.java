package dev.sieve.internal.transfer;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.internal.protocol.Answers;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Verdict;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.ForbiddenNameException;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.RawPaths;
import dev.sieve.internal.store.Upload;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The receiver's rules for the later names of a file. It remembers a first name only while that is under way, and
 * after that finds it in the backend. A later name whose first is not there as offered is stored as a file of its own.
 */
final class HardLinks {
    /** Commits a batch, and gives each entry its verdict. */
    interface Committer {
        void commit(List<IncomingEntry> batch) throws SieveException;
    }

    /**
     * Stands in for the upload of a later name until the first is committed.
     *
     * @param first is null if it was settled when the later name was offered
     * @param hadContent whether the receiver had this content under this name, now or in a snapshot
     */
    private record Waiting(String firstPlace, @Nullable IncomingEntry first, boolean hadContent) implements Upload {
        @Override
        public void finish(long size, FileInfo.Metadata metadata) {}
    }

    private final Backend backend;
    private final String base;
    private final Comparison comparison;
    private final boolean dryRun;

    /** The first names that may be under way. Only the worker that compares offers uses it. */
    private final Map<String, IncomingEntry> firsts = new HashMap<>();

    HardLinks(Backend backend, String base, Comparison comparison, boolean dryRun) {
        this.backend = backend;
        this.base = base;
        this.comparison = comparison;
        this.dryRun = dryRun;
    }

    /** Must come before each offer. */
    void forgetSettled() {
        firsts.values().removeIf(first -> first.verdict != null);
    }

    /** Must come after each entry is compared. */
    void note(IncomingEntry compared) {
        Entry entry = compared.entry;
        if (compared.upload != null && !entry.firstName().isEmpty() && !entry.isLaterName())
            firsts.put(entry.name(), compared);
    }

    /** Returns the answer for a later name that is to be linked, or null for an entry that stands on its own. */
    Answers.@Nullable Answer link(IncomingEntry later, @Nullable FileInfo existing, boolean hadContent)
            throws IOException {
        Entry entry = later.entry;
        if (Names.fault(entry.firstName()) != null) return null;
        String firstPlace = Names.join(base, entry.firstName());
        IncomingEntry first = firsts.get(entry.firstName());
        if (first != null && first.entry.kind() != entry.kind()) return null;
        // A relative link that stays inside from one folder may lead out from another.
        if (first != null && !first.toStore.target().equals(later.toStore.target())) return null;
        if (first != null && first.verdict != null) first = null;
        if (first == null || Verdict.UNCHANGED.equals(first.answer)) {
            FileInfo found = statFirst(firstPlace);
            boolean there = found != null && comparison.isSame(later.toStore, backend, firstPlace, found);
            if (first == null && !there && !dryRun) return null;
            if (found != null && there && existing != null && existing.isSameFile(found)) {
                if (!dryRun) later.upload = backend.adopt(later.place, existing, existing.metadata());
                return Verdict.UNCHANGED;
            }
        }
        later.linked = true;
        if (dryRun) return hadContent ? Verdict.UPDATED : Verdict.STORED;
        later.upload = new Waiting(firstPlace, first, hadContent);
        return Answers.Wanted.LINK;
    }

    /** In a dry run, a link may still be in the place of a folder above the name. */
    private @Nullable FileInfo statFirst(String place) throws IOException {
        try {
            return backend.stat(place);
        } catch (ForbiddenNameException behindLink) {
            return null;
        }
    }

    /** Commits the entries that stand on their own, and then the links to them and the folders that hold those. */
    void commit(List<IncomingEntry> finished, Committer committer) throws SieveException {
        if (finished.stream().noneMatch(entry -> entry.linked)) {
            committer.commit(finished);
            return;
        }
        List<IncomingEntry> early = new ArrayList<>();
        List<IncomingEntry> late = new ArrayList<>();
        for (IncomingEntry entry : finished)
            (entry.linked || entry.entry.kind() == Entry.Kind.FOLDER ? late : early).add(entry);
        committer.commit(early);
        Map<IncomingEntry, Verdict> unchanged = new HashMap<>();
        for (IncomingEntry entry : late) {
            if (!(entry.upload instanceof Waiting waiting)) continue;
            entry.upload = null;
            try {
                Verdict verdict = prepare(entry, waiting);
                if (waiting.hadContent()) unchanged.put(entry, verdict);
            } catch (IOException e) {
                entry.verdict = Destination.explain(e);
            }
        }
        late.removeIf(entry -> entry.upload == null);
        committer.commit(late);
        unchanged.forEach((entry, verdict) -> {
            if (entry.verdict != null && entry.verdict.outcome() == FileResult.Outcome.STORED) entry.verdict = verdict;
        });
    }

    /** Gives a later name its upload, and returns its verdict for the case that its content was there before. */
    private Verdict prepare(IncomingEntry later, Waiting waiting) throws IOException {
        Entry entry = later.entry;
        Verdict first = waiting.first() == null ? Verdict.UNCHANGED : waiting.first().verdict;
        FileInfo found = first != null && first.isDelivered() ? backend.stat(waiting.firstPlace()) : null;
        // A source may be removed on our word, so the first name must not have changed since it was offered.
        boolean changed = found != null
                && entry.digest().length > 0
                && !found.hasTime(entry.attributes().modified());
        // Only the offered target was checked, and another client may have put a link there since.
        changed |= found != null && found.isLink() && !RawPaths.isSameTarget(found.target(), later.toStore.target());
        if (found == null || found.isFolder() || changed) {
            throw new IOException("it is a hard link to " + entry.firstName()
                    + ", which did not arrive as it was offered; send it again");
        }
        FileInfo existing = backend.stat(later.place);
        boolean linked = existing != null && existing.isSameFile(found);
        later.upload = linked
                ? backend.adopt(later.place, found, found.metadata())
                : backend.link(later.place, new Backend.Place(backend, waiting.firstPlace()), found);
        return existing == null || linked ? Verdict.UNCHANGED : Verdict.UPDATED;
    }
}
