package dev.sieve.internal.transfer;

import static java.util.Objects.requireNonNull;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.internal.os.OrderedWork;
import dev.sieve.internal.protocol.Answers;
import dev.sieve.internal.protocol.Block;
import dev.sieve.internal.protocol.DeltaMessage;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.protocol.Feature;
import dev.sieve.internal.protocol.Gap;
import dev.sieve.internal.protocol.IncomingFrame;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Message;
import dev.sieve.internal.protocol.Notices;
import dev.sieve.internal.protocol.Offer;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.protocol.Report;
import dev.sieve.internal.protocol.Results;
import dev.sieve.internal.protocol.Role;
import dev.sieve.internal.protocol.Signal;
import dev.sieve.internal.protocol.Verdict;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Coordinates the receiving of one request, and acknowledges each entry once it is durable.
 *
 * <pre>
 * offers: Link -> Destination.compare                                              -> answers
 * chunks: Link -> OldCopies.find                                                   -> which of them are here
 * blocks: Link -> check the layout -> ReceivedBlock.decode, write -> Destination.commit -> results
 *                 here                workers; credit returns       committer
 * </pre>
 */
public final class Receiver extends Coordinator {
    private static final int OFFERS_AT_ONCE = 16;
    private static final int BLOCKS_AT_ONCE = 3;
    private static final int QUERIES_AT_ONCE = 64;

    /** An answer with digests takes up to 32 KiB, and one with a detail 1 KiB. */
    private static final int ANSWER_BYTES_PER_MESSAGE = Protocol.MAX_MESSAGE_BYTES / 2;

    /** Sees each entry before the destination does, on the coordinator's thread. If it throws, the request ends. */
    public interface Screen {
        /** Returns a verdict to settle the entry at once, or null to let it through. */
        @Nullable
        Verdict apply(Entry entry) throws SieveException;

        /** Returns the name that a regular file gets here. */
        default String localName(String offered) {
            return offered;
        }

        /** Returns the entry that the destination sees. It is called straight after {@link #apply}. */
        default Entry local(Entry offered) {
            return offered.hasContent() ? offered.withName(this::localName) : offered;
        }
    }

    private interface Chore {
        void run() throws SieveException;
    }

    private final Screen screen;
    private final Destination destination;
    private final ReceiveListener listener;
    private final Meter meter;
    private final Progress progress;
    private final Mirror mirror;
    private final @Nullable ViewCheck views;
    private final OldCopies oldCopies;
    private final OrderedWork<List<IncomingEntry>> comparisons = newStage(OFFERS_AT_ONCE, entries -> {});
    private final OrderedWork<DeltaMessage.Held> queries = newStage(QUERIES_AT_ONCE, held -> {});
    private final OrderedWork<ReceivedBlock> blocks = newStage(BLOCKS_AT_ONCE, written -> {});
    private final OrderedWork<List<IncomingEntry>> commits = newStage(1, entries -> {});
    private final OrderedWork<List<IncomingEntry>> cleanUp = newStage(1, entries -> {});

    /** The entries from their offer to their last word. Those that were wanted count towards the protocol's limits. */
    private final Map<Long, IncomingEntry> entries = new LinkedHashMap<>();

    /** The entries that are written and wait for a commit. Those that one has been asked for come first. */
    private final List<IncomingEntry> written = new ArrayList<>();

    private int dueForCommit;

    /** The message that its stage has not yet taken. */
    private @Nullable Message next;

    /** An offer whose comparing has paused, because it has deleted so much that the client has to hear of it first. */
    private @Nullable List<IncomingEntry> pausedOffer;

    private long nextId;
    private int wantedEntries;
    private int wantedNameChars;
    private int openFiles;

    /** The request must have been sent or received. */
    public Receiver(
            Link link,
            Scheduler scheduler,
            Screen screen,
            Destination destination,
            ReceiveListener listener,
            Meter meter) {
        super(link, scheduler);
        this.screen = screen;
        this.destination = destination;
        this.listener = listener;
        this.meter = meter;
        progress = new Progress(listener);
        views = link.has(Feature.VIEW) ? new ViewCheck(link.views(), link.role() == Role.SERVER) : null;
        mirror = destination.mirror();
        oldCopies = new OldCopies(link::checkAlive);
    }

    @Override
    @SuppressWarnings("ShortCircuitBoolean") // Every stage gets its turn.
    boolean advance() throws IOException {
        if (link.isIdle()) return (link.flush() || !link.isAlive()) && finish();
        boolean moved = answer() | answerQuery() | takeWritten() | commit();
        // A peer that does not read our replies gets no more work done, so they cannot pile up.
        if (!link.flush() && link.isAlive()) return moved;
        List<IncomingEntry> paused = pausedOffer;
        pausedOffer = null;
        if (paused != null) comparisons.submitInOrder(() -> destination.compare(paused));
        if (next == null) next = link.poll();
        if (next == null || !accept(next)) return moved;
        next = null;
        return true;
    }

    /** Returns false if the message has to wait. */
    private boolean accept(Message message) throws SieveException {
        if (message instanceof Offer offer) return compare(offer);
        if (message instanceof Block block) return write(block);
        if (message instanceof DeltaMessage.Chunks chunks) return query(chunks);
        if (message instanceof Gap gap) {
            // Nobody knows whether it is a file, so it is spared under both names.
            String local = screen.localName(gap.name());
            return betweenOffers(() -> {
                mirror.onGap(gap.name());
                if (!local.equals(gap.name())) mirror.onGap(local);
            });
        }
        if (message instanceof Report report) {
            Verdict verdict = report.verdict();
            if (report.name().isEmpty()) listener.onNote(verdict.detail());
            else listener.onFile(FileResult.unsent(report.name(), verdict.outcome(), verdict.detail()));
            return true;
        }
        if (!comparisons.isEmpty() || !blocks.isEmpty() || !commits.isEmpty() || dueForCommit > 0) return false;
        if (!entries.isEmpty()) throw Faults.violation("done with entries under way");
        if (!queries.isEmpty()) return false;
        if (!mirror.isFinished()) return !betweenOffers(mirror::prune);
        reply(Signal.Empty.DONE);
        return true;
    }

    private boolean betweenOffers(Chore work) {
        if (!hasRoomToCompare()) return false;
        comparisons.submitInOrder(() -> {
            work.run();
            return List.of();
        });
        return true;
    }

    /** A mirror's offer may pause, and no later one may overtake it. */
    private boolean hasRoomToCompare() {
        return mirror.deletes() ? comparisons.isEmpty() : !comparisons.isFull();
    }

    private boolean query(DeltaMessage.Chunks chunks) throws SieveException {
        if (queries.isFull()) return false;
        IncomingEntry entry = entries.get(chunks.id());
        if (entry == null || entry.awaitsAnswer()) throw Faults.violation("chunks of an entry that was not asked for");
        Patch patch = entry.patchFrom(oldCopies);
        queries.submitInOrder(() -> oldCopies.find(entry, patch, chunks.fingerprints()));
        return true;
    }

    private boolean answerQuery() throws IOException {
        DeltaMessage.Held held = poll(queries);
        if (held != null) link.send(held);
        return held != null;
    }

    /** Tells the listener what the comparing worker has deleted or found changed, and a client too if it can hear. */
    private void passNotices(boolean toClient) throws SieveException {
        List<Notices.Notice> notices = new ArrayList<>();
        for (Notices.Notice notice = destination.pollNotice(); notice != null; notice = destination.pollNotice()) {
            notice.tell(listener);
            if (notice.kind() == Notices.Kind.DELETED) listener.onRemoved(notice.storedName());
            if (toClient) notices.add(notice);
        }
        for (int from = 0; from < notices.size(); from += Notices.MAX_NOTICES)
            reply(new Notices(notices.subList(from, Math.min(notices.size(), from + Notices.MAX_NOTICES))));
    }

    private boolean compare(Offer offer) throws SieveException {
        if (!hasRoomToCompare()) return false;
        List<IncomingEntry> offered = new ArrayList<>();
        for (Entry entry : offer.entries()) {
            Verdict screened = screen.apply(entry);
            IncomingEntry incoming = new IncomingEntry(nextId++, screen.local(entry));
            incoming.answer = screened;
            entries.put(incoming.id, incoming);
            offered.add(incoming);
        }
        comparisons.submitInOrder(() -> destination.compare(offered));
        return true;
    }

    private boolean answer() throws IOException {
        List<IncomingEntry> compared = poll(comparisons);
        if (compared == null) return false;
        passNotices(link.role() == Role.SERVER && link.has(Feature.MIRROR));
        if (!compared.isEmpty() && !compared.get(compared.size() - 1).compared) {
            pausedOffer = compared;
            return true;
        }
        List<Answers.Answer> answers = new ArrayList<>();
        int answerBytes = 0;
        for (IncomingEntry entry : compared) {
            Answers.Answer answer = requireNonNull(entry.answer);
            answers.add(answer);
            if (answer instanceof Answers.Wanted wanted) {
                want(entry, wanted);
                answerBytes += wanted.digests().size() * Protocol.DIGEST_BYTES;
            } else if (answer instanceof Verdict verdict) {
                entries.remove(entry.id);
                report(entry, verdict);
                answerBytes +=
                        Math.min(Protocol.MAX_TEXT_BYTES, 3 * verdict.detail().length());
            }
            if (answerBytes > ANSWER_BYTES_PER_MESSAGE) {
                reply(new Answers(answers));
                answers.clear();
                answerBytes = 0;
            }
        }
        if (!answers.isEmpty()) reply(new Answers(answers));
        return true;
    }

    private void want(IncomingEntry entry, Answers.Wanted wanted) throws SieveException {
        if (wantedEntries >= Protocol.MAX_PENDING_ENTRIES || wantedNameChars > Protocol.MAX_PENDING_NAME_CHARS) {
            throw Faults.violation("too many entries under way");
        }
        wantedEntries++;
        wantedNameChars += entry.entry.nameChars();
        entry.want(wanted);
        if (!entry.linked) progress.expect(entry.entry);
    }

    private boolean write(Block block) throws SieveException {
        if (blocks.isFull()) return false;
        for (Block.Step step : comparisons.isEmpty() ? List.<Block.Step>of() : block.steps()) {
            IncomingEntry entry = entries.get(step.id());
            if (entry != null && entry.awaitsAnswer()) return false;
        }
        List<IncomingFrame> frames = link.pollFrames(block);
        if (frames == null) return false;
        List<ReceivedBlock.Action> actions = new ArrayList<>();
        ReceivedBlock received = new ReceivedBlock(block, actions, frames, views);
        try {
            for (Block.Step step : block.steps()) actions.add(check(step));
        } catch (SieveException | RuntimeException e) {
            received.release();
            throw e;
        }
        blocks.submit(received::decode, received::release, ReceivedBlock::write, ReceivedBlock::release);
        return true;
    }

    private ReceivedBlock.Action check(Block.Step step) throws SieveException {
        IncomingEntry entry = entries.get(step.id());
        if (entry == null || entry.hasEnded()) throw Faults.violation("a step of an entry that was not asked for");
        if (entry.isOpen()) openFiles--;
        long before = entry.position;
        if (step instanceof Block.StartDelta) entry.patchFrom(oldCopies);
        entry.follow(step);
        if (entry.isOpen() && ++openFiles > Protocol.MAX_OPEN_FILES) throw Faults.violation("too many files at once");
        if (entry.isOpen()) progress.advance(entry.position - before);
        if (step instanceof Block.Content content) before += content.holeBytes();
        if (step instanceof Block.Copy copy) before += copy.holeBytes();
        return new ReceivedBlock.Action(step, entry, before);
    }

    private boolean takeWritten() throws IOException {
        ReceivedBlock block = poll(blocks);
        if (block == null) return false;
        link.consumed(block.layout);
        meter.add(block.bytesByLane, block.layout.steps());
        List<IncomingEntry> failed = new ArrayList<>();
        for (ReceivedBlock.Action action : block.actions) {
            IncomingEntry entry = action.entry();
            Verdict verdict = entry.verdict;
            if (verdict != null && report(entry, verdict) && verdict.outcome() != FileResult.Outcome.INTERRUPTED)
                failed.add(entry);
            if (!(action.step() instanceof Block.End || action.step() instanceof Block.Cancel)) continue;
            if (verdict == null) written.add(entry);
            else forget(entry);
        }
        sendResults(failed);
        for (DeltaMessage.Checked checked : block.checks) link.send(checked);
        if (block.layout.commit()) dueForCommit = written.size();
        return true;
    }

    /** While one commit waits for the disk, the entries for the next one gather. */
    private boolean commit() throws IOException {
        List<IncomingEntry> committed = poll(commits);
        if (committed != null) {
            committed.forEach(this::forget);
            for (IncomingEntry entry : committed) report(entry, requireNonNull(entry.verdict));
            sendResults(committed);
        }
        if (dueForCommit == 0 || commits.isFull()) return committed != null;
        List<IncomingEntry> due = List.copyOf(written.subList(0, dueForCommit));
        written.subList(0, dueForCommit).clear();
        dueForCommit = 0;
        commits.submitInOrder(() -> destination.commit(due));
        return true;
    }

    private void sendResults(List<IncomingEntry> settled) throws SieveException {
        for (int from = 0; from < settled.size(); from += Results.MAX_RESULTS) {
            List<Results.Result> results = new ArrayList<>();
            for (IncomingEntry entry : settled.subList(from, Math.min(settled.size(), from + Results.MAX_RESULTS))) {
                results.add(new Results.Result(entry.id, requireNonNull(entry.verdict)));
            }
            reply(new Results(results));
        }
    }

    private void reply(Message message) throws SieveException {
        scheduler.awaitListener();
        link.send(message);
    }

    private void forget(IncomingEntry entry) {
        entries.remove(entry.id);
        wantedEntries--;
        wantedNameChars -= entry.entry.nameChars();
    }

    /** Tells the listener of an entry unless it has heard of it, and says whether it did. */
    private boolean report(IncomingEntry entry, Verdict verdict) {
        if (entry.reported) return false;
        entry.reported = true;
        entry.report(
                verdict,
                listener,
                result -> listener.onEntry(entry.entry, entry.place, result, entry.document, entry.clearSha256));
        return true;
    }

    @Override
    @SuppressWarnings("ShortCircuitBoolean") // Every stage gets its turn.
    boolean windDown(Throwable cause) throws IOException {
        comparisons.close();
        queries.close();
        // What has arrived whole is still written and committed, so that a retry need not send it again.
        if (takeWritten() | commit()) return true;
        if (!comparisons.isIdle() || !blocks.isIdle() || !blocks.isEmpty() || !commits.isEmpty()) return false;
        if (!queries.isIdle()) return false;
        passNotices(false);
        if (cleanUp.isEmpty()) {
            // A session that was tampered with leaves nothing behind, though each byte that was written was genuine.
            boolean resumable = !is(SieveException.Kind.INTEGRITY, cause);
            List<IncomingEntry> unfinished = List.copyOf(entries.values());
            cleanUp.submitInOrder(() -> {
                for (IncomingEntry entry : unfinished) entry.abandon(resumable || !entry.hasBegun());
                mirror.close();
                return unfinished;
            });
        }
        if (!cleanUp.isIdle()) return false;
        finish();
        for (IncomingEntry entry : entries.values()) {
            if (entry.hasBegun()) report(entry, TrackedEntry.SESSION_ENDED);
        }
        return true;
    }
}
