package dev.sieve.policy.internal;

import dev.sieve.internal.os.Workers;
import dev.sieve.policy.internal.Stages.Outcome;
import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Cutter;
import dev.sieve.policy.internal.text.Doubt;
import dev.sieve.policy.internal.text.Ledger;
import dev.sieve.policy.internal.text.Limits;
import dev.sieve.policy.internal.text.Piece;
import dev.sieve.policy.internal.text.Survey;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Marks text. Other cores search several pieces at once, and take one after another through the {@link Stages}, while
 * the caller reads and sends. It takes up their results in order, so no mark depends on their timing.
 */
final class TextAnalysis implements Analysis {
    /** What to do when more text is undecided than may be held back. */
    interface Foresight {
        /** Puts in the ledger the marks that would come too late, or returns false if they cannot be known. */
        boolean foresee() throws IOException;
    }

    private static final int THREADS = Math.min(8, Runtime.getRuntime().availableProcessors());
    private static final int PIECES_IN_HAND = THREADS == 1 ? 1 : Math.min(15, 4 * THREADS);
    private static final Executor POOL = Workers.pool("sieve-policy", THREADS);

    private record Work(Piece piece, CompletableFuture<Outcome> outcome) {}

    private final Rules rules;
    private final Ledger ledger;
    private final Foresight foresight;
    private final Stages stages;
    private final Cutter cutter = new Cutter();
    private final Deque<Work> inHand = new ArrayDeque<>();

    private CompletableFuture<?> latest = CompletableFuture.completedFuture(this);
    private boolean markup;
    private boolean foreseen;
    private boolean stopped;
    private long undecided;
    private long decided;

    TextAnalysis(Rules rules, String name, Ledger ledger, Foresight foresight) {
        this.rules = rules;
        this.ledger = ledger;
        this.foresight = foresight;
        stages = new Stages(rules, name);
    }

    @Override
    public void add(ByteBuffer text) throws IOException {
        while (text.hasRemaining() && !stopped) {
            cutter.add(text);
            startPieces();
        }
    }

    @Override
    public void end() throws IOException {
        cutter.end();
        startPieces();
        while (!stopped && !inHand.isEmpty()) settle(inHand.remove());
        stopped = true;
    }

    @Override
    public long decided() {
        return stopped ? Long.MAX_VALUE : decided;
    }

    private void startPieces() throws IOException {
        for (Piece piece = cutter.next(); piece != null && !stopped; piece = cutter.next()) {
            inHand.add(start(piece));
            if (inHand.size() == PIECES_IN_HAND) settle(inHand.remove());
        }
    }

    private Work start(Piece piece) {
        boolean first = piece.offsetOf(piece.from) == 0;
        if (first) markup = piece.text.at(piece.text.skip(piece.text.afterMark(), Ascii.SPACE)) == '<';
        Executor executor = THREADS == 1 || (first && piece.isLast()) ? Runnable::run : POOL;
        CompletableFuture<Outcome> outcome = CompletableFuture.supplyAsync(() -> search(piece), executor)
                .thenCombineAsync(latest, (survey, before) -> stages.follow(piece, survey), executor);
        latest = outcome;
        return new Work(piece, outcome);
    }

    private Survey search(Piece piece) {
        Survey survey = Survey.of(piece);
        if (survey.binaryAt() < 0) rules.content().find(piece.withinReach(), markup, piece::found);
        return survey;
    }

    private void settle(Work work) throws IOException {
        Piece piece = work.piece();
        Outcome outcome;
        try {
            outcome = Workers.await(work.outcome());
        } catch (RuntimeException bug) {
            giveUp(decided, "a rule failed with " + bug.getClass().getSimpleName());
            return;
        }
        ledger.mark(piece);
        outcome.marks().accept(ledger);
        undecided = outcome.undecidedFrom();
        cutter.release(piece);
        Doubt doubt = outcome.doubt();
        if (doubt != null) giveUp(doubt.from(), doubt.reason());
        else if (!piece.isLast()) advance(piece.offsetOf(piece.to));
    }

    private void advance(long scanned) throws IOException {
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

    /** What is undecided could have been made secret by the text that will now never be read. */
    private void giveUp(long from, String cause) {
        ledger.giveUp(Math.min(from, undecided), cause);
        stopped = true;
    }
}
