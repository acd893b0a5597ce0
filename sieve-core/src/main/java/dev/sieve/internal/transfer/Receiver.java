package dev.sieve.internal.transfer;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.TransferListener;
import dev.sieve.internal.protocol.Answers;
import dev.sieve.internal.protocol.Block;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Message;
import dev.sieve.internal.protocol.Offer;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.protocol.Report;
import dev.sieve.internal.protocol.Results;
import dev.sieve.internal.protocol.Signal;
import dev.sieve.internal.protocol.Verdict;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Receives a batch into a store, and acknowledges each entry once it is durable. */
public final class Receiver {
    /** An answer with digests takes up to 32 KiB, and one with a detail 1 KiB. */
    private static final int ANSWER_BYTES_PER_MESSAGE = Protocol.MAX_MESSAGE_BYTES / 2;

    static final String SESSION_ENDED = "the session ended";

    private final Link link;
    private final Store store;
    private final TransferListener listener;
    private final Meter meter;
    private final Progress progress;
    private final Shuffler shuffler = new Shuffler();

    private final Map<Long, Arriving> arriving = new HashMap<>();
    private final Deque<Arriving> ended = new ArrayDeque<>();
    private final List<Results.Result> results = new ArrayList<>();
    private long nextId;
    private int nameChars;
    private int openFiles;

    public Receiver(Link link, Store store, TransferListener listener, Meter meter) {
        this.link = link;
        this.store = store;
        this.listener = listener;
        this.meter = meter;
        progress = new Progress(listener);
    }

    /** Returns when the sender is done. */
    public void run() throws SieveException {
        boolean resumable = true;
        try {
            for (Message message = link.receive(); message != Signal.Empty.DONE; message = link.receive()) {
                if (message instanceof Offer offer) answer(offer);
                else if (message instanceof Block block) receive(block);
                else if (message instanceof Report report) relay(report);
            }
            if (!arriving.isEmpty() || !ended.isEmpty()) throw Faults.violation("done with entries under way");
            link.send(Signal.Empty.DONE);
        } catch (SieveException e) {
            // A session that was tampered with leaves nothing behind, though each byte that was written was genuine.
            resumable = e.kind() != SieveException.Kind.INTEGRITY;
            throw e;
        } finally {
            for (Arriving entry : ended) interrupt(entry, resumable, SESSION_ENDED);
            for (Arriving entry : arriving.values()) interrupt(entry, resumable, SESSION_ENDED);
        }
    }

    private void answer(Offer offer) throws SieveException {
        List<Answers.Answer> answers = new ArrayList<>();
        int answerBytes = 0;
        for (Entry entry : offer.entries()) {
            Answers.Answer answer = admit(nextId++, entry);
            answers.add(answer);
            if (answer instanceof Verdict verdict)
                answerBytes +=
                        Math.min(Protocol.MAX_TEXT_BYTES, 3 * verdict.detail().length());
            if (answer instanceof Answers.Wanted wanted)
                answerBytes += wanted.digests().size() * Protocol.DIGEST_BYTES;
            if (answerBytes > ANSWER_BYTES_PER_MESSAGE) {
                send(answers);
                answers.clear();
                answerBytes = 0;
            }
        }
        if (!answers.isEmpty()) send(answers);
    }

    /** The sender may delete a source on hearing that we have it, so that must be durable first. */
    private void send(List<Answers.Answer> answers) throws SieveException {
        try {
            store.sync();
        } catch (IOException e) {
            throw new SieveException(SieveException.Kind.STORAGE, explain(e).detail(), e);
        }
        link.send(new Answers(answers));
    }

    private Answers.Answer admit(long id, Entry entry) throws SieveException {
        if (arriving.size() + ended.size() >= Protocol.MAX_PENDING_ENTRIES
                || nameChars > Protocol.MAX_PENDING_NAME_CHARS) {
            throw Faults.violation("too many entries under way");
        }
        Verdict verdict;
        try {
            Store.Admission admission = store.admit(entry);
            if (admission instanceof Store.Incoming incoming) return want(id, entry, incoming);
            verdict = ((Store.Settled) admission).verdict();
        } catch (IOException e) {
            verdict = explain(e);
        }
        report(new Tracked(id, entry), verdict);
        return verdict;
    }

    private Answers.Wanted want(long id, Entry entry, Store.Incoming incoming) throws IOException {
        try {
            Answers.Wanted wanted = incoming.held();
            arriving.put(id, new Arriving(id, entry, incoming, wanted.heldBytes()));
            nameChars += entry.nameChars();
            progress.expect(entry);
            return wanted;
        } catch (IOException e) {
            incoming.abandon(false);
            throw e;
        }
    }

    private void receive(Block block) throws SieveException {
        try (BlockReader content = BlockReader.receive(link, block, meter, shuffler)) {
            for (Block.Step step : block.steps()) apply(step, content);
        }
        if (block.commit()) commit();
        for (int from = 0; from < results.size(); from += Results.MAX_RESULTS) {
            link.send(new Results(results.subList(from, Math.min(results.size(), from + Results.MAX_RESULTS))));
        }
        results.clear();
    }

    private void apply(Block.Step step, BlockReader content) throws SieveException {
        Arriving entry = arriving.get(step.id());
        if (entry == null) throw Faults.violation("a step of an entry that was not asked for");
        if (entry.isOpen()) openFiles--;
        if (openFiles >= Protocol.MAX_OPEN_FILES && step instanceof Block.Begin) {
            throw Faults.violation("too many files at once");
        }
        long before = entry.position;
        try {
            if (step instanceof Block.Begin begin) entry.begin(begin);
            else if (step instanceof Block.Content pieces) entry.write(pieces, content);
            else if (step instanceof Block.End end) entry.end(end);
            else interrupt(entry, false, "the sender gave it up");
        } catch (IOException e) {
            fail(entry, e);
        }
        if (step instanceof Block.Begin || step instanceof Block.Content) {
            openFiles++;
            progress.advance(entry.position - before);
            return;
        }
        arriving.remove(entry.id);
        if (step instanceof Block.End && !entry.failed) ended.add(entry);
        else nameChars -= entry.entry.nameChars();
    }

    private void commit() throws SieveException {
        Map<Arriving, Verdict> published = new LinkedHashMap<>();
        while (!ended.isEmpty()) {
            Arriving entry = ended.element();
            try {
                published.put(entry, entry.incoming.publish());
            } catch (IOException e) {
                fail(entry, e);
            }
            nameChars -= ended.remove().entry.nameChars();
        }
        try {
            store.sync();
        } catch (IOException e) {
            Verdict notDurable = explain(e);
            published.replaceAll((entry, verdict) -> notDurable);
        }
        published.forEach(this::settle);
    }

    private void fail(Arriving entry, IOException cause) throws SieveException {
        Verdict verdict = explain(cause);
        entry.failed = true;
        entry.incoming.abandon(false);
        settle(entry, verdict);
    }

    private Verdict explain(IOException failure) throws SieveException {
        if (failure instanceof SieveException fatal) throw fatal;
        return store.explain(failure);
    }

    private void settle(Arriving entry, Verdict verdict) {
        report(entry, verdict);
        results.add(new Results.Result(entry.id, verdict));
    }

    private void report(Tracked entry, Verdict verdict) {
        entry.report(store.reportedName(entry.entry), verdict, listener);
    }

    private void relay(Report report) {
        Verdict verdict = report.verdict();
        if (report.name().isEmpty()) listener.onNote(verdict.detail());
        else listener.onFile(FileResult.unsent(report.name(), verdict.outcome(), verdict.detail()));
    }

    private void interrupt(Arriving entry, boolean resumable, String reason) {
        if (entry.failed) return;
        entry.incoming.abandon(resumable || !entry.hasBegun());
        if (entry.hasBegun() && entry.entry.hasContent()) {
            report(entry, new Verdict(FileResult.Outcome.INTERRUPTED, reason));
        }
    }
}
