package dev.sieve.internal.transfer;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.internal.protocol.Answers;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Message;
import dev.sieve.internal.protocol.Offer;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.protocol.Results;
import dev.sieve.internal.protocol.SessionSecret;
import dev.sieve.internal.protocol.Verdict;
import dev.sieve.internal.text.Causes;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A sender's side of the exchange of entries and verdicts. It keeps offers well ahead of the content. */
final class Offers {
    /** Well inside the receiver's limits, which also count what we have given up and not yet told it. */
    private static final int MAX_ENTRIES = Protocol.MAX_PENDING_ENTRIES / 4;

    private static final int MAX_NAME_CHARS = Protocol.MAX_PENDING_NAME_CHARS / 2;

    /** Names of three bytes a character, and one more entry of the longest, still fit a message. */
    private static final int NAME_CHARS_PER_OFFER = 64 * 1024;

    /** When offers take reading, the link should not stand idle for long. */
    private static final long READ_BYTES_PER_OFFER = 64 << 20;

    private final Link link;
    private final Source source;
    private final SendOptions options;
    private final Remarks remarks;
    private final Progress progress;

    private final Deque<Outgoing> unanswered = new ArrayDeque<>();
    private final Deque<Outgoing> ready = new ArrayDeque<>();
    private final Map<Long, Outgoing> wanted = new HashMap<>();
    private long nextId;
    private int nameChars;
    private boolean exhausted;

    Offers(Link link, Source source, SendOptions options, Remarks remarks, Progress progress) {
        this.link = link;
        this.source = source;
        this.options = options;
        this.remarks = remarks;
        this.progress = progress;
    }

    /** Sends one offer if there is room for it, and says whether there was. */
    boolean offerMore() throws SieveException {
        boolean full =
                unanswered.size() + wanted.size() > MAX_ENTRIES - Offer.MAX_ENTRIES || nameChars > MAX_NAME_CHARS;
        if (exhausted || full) return false;
        List<Entry> entries = new ArrayList<>();
        int charsLimit = nameChars + NAME_CHARS_PER_OFFER;
        long readBytes = 0;
        while (entries.size() < Offer.MAX_ENTRIES && nameChars < charsLimit && readBytes < READ_BYTES_PER_OFFER) {
            Source.Item item = source.next(remarks::onUnsent);
            if (item == null) {
                exhausted = true;
                break;
            }
            try {
                Entry entry = Outgoing.describe(item, options);
                if (entry.digest().length > 0) readBytes += entry.size();
                entries.add(entry);
                unanswered.add(new Outgoing(nextId++, entry, item));
                nameChars += entry.nameChars();
            } catch (IOException e) {
                remarks.onUnsent(Source.unreadable(item.entry().name(), e));
            }
        }
        if (!entries.isEmpty()) link.send(new Offer(entries));
        return true;
    }

    void onReply(Message reply) throws SieveException {
        if (reply instanceof Answers answers) {
            for (Answers.Answer answer : answers.answers()) onAnswer(answer);
        } else if (reply instanceof Results results) {
            for (Results.Result result : results.results()) {
                // A failure may cross our own cancelling of the entry.
                Outgoing entry = wanted.get(result.id());
                if (entry != null) settle(entry, result.verdict());
            }
        }
    }

    private void onAnswer(Answers.Answer answer) throws SieveException {
        Outgoing entry = unanswered.poll();
        if (entry == null) throw Faults.violation("an answer to nothing");
        if (answer instanceof Answers.Wanted request) {
            entry.wanted = request;
            wanted.put(entry.id, entry);
            ready.add(entry);
            progress.expect(entry.entry);
        } else {
            Verdict verdict = (Verdict) answer;
            // Only a dry run calls a file stored without asking for it, and a server's log must not say that it left.
            boolean pretended =
                    verdict.outcome() == FileResult.Outcome.STORED && link.role() == SessionSecret.Role.SERVER;
            settle(entry, pretended ? new Verdict(FileResult.Outcome.PASSED_OVER, "a dry run") : verdict);
        }
    }

    void giveUp(Outgoing entry, IOException cause) {
        forget(entry);
        FileResult why = Source.unreadable(entry.entry.name(), cause);
        remarks.onUnsent(
                new FileResult(why.path(), why.outcome(), 0, entry.secureBytes, entry.plainBytes, why.detail()));
    }

    /** Reports the content that has left and will get no verdict, so that hanging up hides no get from the log. */
    void interrupt() {
        for (Outgoing entry : wanted.values()) {
            if (entry.attempts > 0)
                entry.report(new Verdict(FileResult.Outcome.INTERRUPTED, Receiver.SESSION_ENDED), remarks);
        }
    }

    private void forget(Outgoing entry) {
        wanted.remove(entry.id);
        nameChars -= entry.entry.nameChars();
        entry.settled = true;
    }

    private void settle(Outgoing entry, Verdict verdict) {
        forget(entry);
        entry.report(verdict, remarks);
        if (options.removeSource() && isDelivered(entry, verdict)) {
            try {
                entry.item.remove();
            } catch (IOException e) {
                remarks.onNote(entry.entry.name() + ": it has arrived, but the source stays: " + Causes.of(e));
            }
        }
    }

    private static boolean isDelivered(Outgoing entry, Verdict verdict) {
        Entry.Kind kind = entry.entry.kind();
        if (verdict.outcome() == FileResult.Outcome.STORED) return kind != Entry.Kind.FOLDER;
        boolean compared = kind == Entry.Kind.LINK || entry.entry.digest().length > 0;
        return verdict.outcome() == FileResult.Outcome.UNCHANGED && compared;
    }

    /** Returns the entries that the receiver wants and whose turn has not come, in order. */
    Deque<Outgoing> ready() {
        return ready;
    }

    /** Says whether every entry has been offered and answered. */
    boolean allAnswered() {
        return exhausted && unanswered.isEmpty();
    }

    boolean allSettled() {
        return allAnswered() && wanted.isEmpty();
    }
}
