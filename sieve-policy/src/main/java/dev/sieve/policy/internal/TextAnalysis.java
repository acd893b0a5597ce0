package dev.sieve.policy.internal;

import dev.sieve.internal.os.Workers;
import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Cutter;
import dev.sieve.policy.internal.text.Doubt;
import dev.sieve.policy.internal.text.Ledger;
import dev.sieve.policy.internal.text.Limits;
import dev.sieve.policy.internal.text.Piece;
import dev.sieve.policy.internal.text.Stage;
import dev.sieve.policy.internal.text.Survey;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** Marks text. Pieces are searched on several cores, and then go through the stages in order. */
final class TextAnalysis implements Analysis {
    /** What to do when more text is undecided than may be held back. */
    interface Foresight {
        /** Puts in the ledger the marks that would come too late, or returns false if they cannot be known. */
        boolean foresee() throws IOException;
    }

    private static final int THREADS = Math.min(8, Runtime.getRuntime().availableProcessors());
    private static final ExecutorService POOL = Workers.pool("sieve-policy", THREADS);

    private record Search(Piece piece, Future<Survey> survey) {}

    private final Rules rules;
    private final String name;
    private final Ledger ledger;
    private final Foresight foresight;
    private final Cutter cutter = new Cutter();
    private final Deque<Search> searches = new ArrayDeque<>();
    private final List<Stage> stages = new ArrayList<>();

    private boolean markup;
    private boolean foreseen;
    private boolean stopped;
    private long line = 1;
    private long decided;

    TextAnalysis(Rules rules, String name, Ledger ledger, Foresight foresight) {
        this.rules = rules;
        this.name = name;
        this.ledger = ledger;
        this.foresight = foresight;
    }

    @Override
    public void add(ByteBuffer text) throws IOException {
        while (text.hasRemaining() && !stopped) {
            cutter.add(text);
            searchPieces();
        }
    }

    @Override
    public void end() throws IOException {
        cutter.end();
        searchPieces();
        while (!stopped && !searches.isEmpty()) settle(searches.remove());
        stopped = true;
    }

    @Override
    public long decided() {
        return stopped ? Long.MAX_VALUE : decided;
    }

    private void searchPieces() throws IOException {
        for (Piece next = cutter.next(); next != null && !stopped; next = cutter.next()) {
            Piece piece = next;
            boolean first = piece.offsetOf(piece.from) == 0;
            if (first) markup = piece.text.at(piece.text.skip(piece.text.afterMark(), Ascii.SPACE)) == '<';
            FutureTask<Survey> search = new FutureTask<>(() -> search(piece));
            if (THREADS == 1 || (first && piece.isLast())) search.run();
            else POOL.execute(search);
            searches.add(new Search(piece, search));
            if (searches.size() >= 2 * THREADS - 1) settle(searches.remove());
        }
    }

    private Survey search(Piece piece) {
        Survey survey = Survey.of(piece);
        if (survey.binaryAt() < 0) rules.content().find(piece.withinReach(), markup, piece::found);
        return survey;
    }

    private void settle(Search search) throws IOException {
        Piece piece = search.piece();
        piece.startsOnLine(line);
        try {
            Survey survey = Workers.await(search.survey());
            line += survey.lines();
            refuseUnreadable(piece, survey);
            markFindings(piece);
            if (stages.isEmpty()) {
                stages.addAll(rules.content().stages(ledger));
                stages.add(
                        rules.structure().stageFor(name, piece, !rules.content().isEmpty(), ledger));
            }
            for (Stage stage : stages) stage.scan(piece);
        } catch (Doubt doubt) {
            giveUp(doubt.from(), doubt.reason());
            return;
        } catch (RuntimeException bug) {
            giveUp(decided, "a rule failed with " + bug.getClass().getSimpleName());
            return;
        }
        if (!piece.isLast()) advance(piece.offsetOf(piece.to));
    }

    private void refuseUnreadable(Piece piece, Survey survey) throws Doubt {
        long start = piece.offsetOf(piece.from);
        if (survey.binaryAt() >= 0) {
            throw new Doubt(
                    start,
                    "no rule understands it, since it is not text (" + piece.lineOf(survey.binaryAt())
                            + " holds a control byte)");
        }
        if (survey.foreignAt() >= 0 && !rules.content().isEmpty()) {
            throw new Doubt(
                    start,
                    piece.lineOf(survey.foreignAt()) + " is not in UTF-8, UTF-16 or Windows-1252, or mixes them");
        }
        if (start == 0 && piece.text.has(piece.text.afterMark(), "{\\rtf")) throw new Doubt("no rule understands RTF");
    }

    private void markFindings(Piece piece) {
        long start = piece.offsetOf(piece.from);
        piece.findings().forEach((rule, found) -> {
            for (int from = found.nextSetBit(0), to; from >= 0; from = found.nextSetBit(to)) {
                to = found.nextClearBit(from);
                ledger.mark(rule, start + from, start + to);
            }
        });
    }

    private void advance(long scanned) throws IOException {
        long undecided = undecidedBefore(scanned);
        long heldFrom = scanned - Limits.HOLD_BACK_BYTES;
        if (undecided < heldFrom && !foreseen) {
            foreseen = foresight.foresee();
            if (!foreseen) {
                giveUp(
                        undecided,
                        "a stream can be held back for only " + Limits.inWords(Limits.HOLD_BACK_BYTES)
                                + ", too little to judge this one (send it as a file)");
                return;
            }
        }
        decided = Math.max(undecided, heldFrom);
        stopped = decided >= ledger.doubtFrom();
    }

    private long undecidedBefore(long offset) {
        for (Stage stage : stages) offset = Math.min(offset, stage.undecidedFrom());
        return offset;
    }

    /** What is undecided could have been made secret by the text that will now never be read. */
    private void giveUp(long from, String cause) {
        ledger.giveUp(undecidedBefore(from), cause);
        stopped = true;
    }
}
