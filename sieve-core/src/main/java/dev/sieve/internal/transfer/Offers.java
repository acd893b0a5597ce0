package dev.sieve.internal.transfer;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.internal.protocol.Answers;
import dev.sieve.internal.protocol.DeltaMessage;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.protocol.Gap;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Message;
import dev.sieve.internal.protocol.Notices;
import dev.sieve.internal.protocol.Offer;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.protocol.Results;
import dev.sieve.internal.protocol.Role;
import dev.sieve.internal.protocol.Verdict;
import dev.sieve.internal.store.Names;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The sender's account of its entries, from the offer to the verdict. */
final class Offers {
    /** Well inside the receiver's limits, which also count what we have given up and not yet told it. */
    private static final int MAX_ENTRIES = Protocol.MAX_PENDING_ENTRIES / 4;

    private static final int MAX_NAME_CHARS = Protocol.MAX_PENDING_NAME_CHARS / 2;

    /** Enough to resume 64 of the longest files at once. A file beyond that is sent from its start. */
    private static final int MAX_DIGESTS = 64 * Protocol.MAX_RESUME_SEGMENTS;

    private final Link link;
    private final SenderReports reports;
    private final Progress progress;
    private final Consumer<OutgoingEntry> toSend;
    private final Consumer<OutgoingEntry> onDelivered;
    private final Deque<OutgoingEntry> unanswered = new ArrayDeque<>();
    private final Map<Long, OutgoingEntry> wanted = new HashMap<>();

    /** Folders end after all that is in them, because storing that would change their times. */
    private final Deque<OutgoingEntry> openFolders = new ArrayDeque<>();

    private int nameChars;
    private int digests;
    private boolean exhausted;

    /**
     * Makes an empty account.
     *
     * @param toSend gets the entries that the receiver wants, in the order in which they are to be sent
     * @param onDelivered gets those of which the receiver has proved that it holds a durable copy
     */
    Offers(
            Link link,
            SenderReports reports,
            Progress progress,
            Consumer<OutgoingEntry> toSend,
            Consumer<OutgoingEntry> onDelivered) {
        this.link = link;
        this.reports = reports;
        this.progress = progress;
        this.toSend = toSend;
        this.onDelivered = onDelivered;
    }

    /** Says whether there is more to offer, and room for it at the receiver. */
    boolean wantsMore() {
        return !exhausted
                && unanswered.size() + wanted.size() <= MAX_ENTRIES - Offer.MAX_ENTRIES
                && nameChars <= MAX_NAME_CHARS;
    }

    void offer(OfferScanner.Batch batch) throws SieveException {
        for (FileResult result : batch.unsent()) reports.unsent(result);
        for (String name : batch.gaps()) link.send(new Gap(name));
        List<Entry> entries = new ArrayList<>();
        for (OutgoingEntry each : batch.entries()) {
            entries.add(each.entry.hasContent() ? each.entry.withName(each.item.backend::storedName) : each.entry);
            unanswered.add(each);
            nameChars += each.entry.nameChars();
        }
        if (!entries.isEmpty()) link.send(new Offer(entries));
        exhausted = batch.last();
        if (allAnswered()) endFoldersWithout(null);
    }

    void onReply(Message reply) throws SieveException {
        if (reply instanceof Answers answers) {
            for (Answers.Answer answer : answers.answers()) onAnswer(answer);
            if (allAnswered()) endFoldersWithout(null);
        } else if (reply instanceof Results results) {
            for (Results.Result result : results.results()) {
                // A failure may cross our own cancelling of the entry.
                OutgoingEntry entry = wanted.get(result.id());
                if (entry != null) settle(entry, result.verdict());
            }
        } else if (reply instanceof DeltaMessage delta) {
            OutgoingEntry entry = wanted.get(delta.id());
            if (entry != null && --entry.awaitedReplies < 0) throw Faults.violation("an answer to nothing");
            if (entry != null) entry.replies.add(delta);
        } else if (reply instanceof Notices notices) {
            for (Notices.Notice notice : notices.notices()) notice.tell(reports.listener());
        }
    }

    private void onAnswer(Answers.Answer answer) throws SieveException {
        OutgoingEntry entry = unanswered.poll();
        if (entry == null) throw Faults.violation("an answer to nothing");
        if (entry.probe != null) entry.probe.unanswered.decrementAndGet();
        endFoldersWithout(entry.entry.name());
        if (answer instanceof Answers.Wanted request) {
            entry.wanted = digests + request.digests().size() > MAX_DIGESTS ? Answers.Wanted.WHOLE : request;
            digests += entry.wanted.digests().size();
            wanted.put(entry.id, entry);
            entry.linked = request.isLink() && entry.entry.isLaterName();
            if (!entry.linked) progress.expect(entry.entry);
            if (entry.entry.kind() == Entry.Kind.FOLDER) openFolders.push(entry);
            else toSend.accept(entry);
        } else {
            Verdict verdict = (Verdict) answer;
            // Only a dry run calls a file stored without asking for it, and a server's log must not say that it left.
            boolean pretended = verdict.outcome() == FileResult.Outcome.STORED && link.role() == Role.SERVER;
            settle(entry, pretended ? new Verdict(FileResult.Outcome.PASSED_OVER, "a dry run") : verdict);
        }
    }

    /** Sends the open folders that do not hold this name, or all of them. */
    private void endFoldersWithout(@Nullable String name) {
        while (!openFolders.isEmpty()
                && (name == null || !Names.isBelow(openFolders.element().entry.name(), name))) {
            toSend.accept(openFolders.pop());
        }
    }

    void giveUp(OutgoingEntry entry, IOException cause) throws SieveException {
        if (entry.settled) return;
        forget(entry);
        FileResult why = Source.unreadable(entry.entry.name(), cause);
        reports.unsent(new FileResult(why.path(), why.outcome(), 0, entry.secureBytes, entry.plainBytes, why.detail()));
    }

    /** Reports the content that has left and will get no verdict, so that hanging up hides no get from the log. */
    void interrupt() {
        List<OutgoingEntry> entries = List.copyOf(wanted.values());
        wanted.clear();
        for (OutgoingEntry entry : entries) {
            if (entry.begun) entry.report(TrackedEntry.SESSION_ENDED, reports.listener(), reports::onFile);
        }
    }

    private void forget(OutgoingEntry entry) {
        wanted.remove(entry.id);
        nameChars -= entry.entry.nameChars();
        digests -= entry.wanted.digests().size();
        entry.settled = true;
    }

    private void settle(OutgoingEntry entry, Verdict verdict) {
        forget(entry);
        entry.report(verdict, reports.listener(), reports::onFile);
        Entry.Kind kind = entry.entry.kind();
        boolean compared = kind == Entry.Kind.LINK || entry.entry.digest().length > 0;
        entry.stored = verdict.outcome() == FileResult.Outcome.STORED;
        if (entry.stored ? kind != Entry.Kind.FOLDER : verdict.outcome() == FileResult.Outcome.UNCHANGED && compared) {
            onDelivered.accept(entry);
        }
    }

    boolean wantsStream() {
        return wanted.values().stream().anyMatch(each -> each.entry.kind() == Entry.Kind.STREAM);
    }

    boolean wantsContent() {
        return wanted.values().stream().anyMatch(TrackedEntry::bringsContent);
    }

    /** Says whether an answer may still ask for something to be sent before the next commit. */
    boolean expectsAnswers() {
        return !unanswered.isEmpty() || wantsMore();
    }

    private boolean allAnswered() {
        return exhausted && unanswered.isEmpty();
    }

    boolean allSettled() {
        return allAnswered() && wanted.isEmpty();
    }
}
