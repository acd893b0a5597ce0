package dev.sieve.policy.internal;

import dev.sieve.internal.mark.Shape;
import dev.sieve.internal.os.OrderedWork;
import dev.sieve.internal.os.Workers;
import dev.sieve.policy.internal.Stages.Outcome;
import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Doubt;
import dev.sieve.policy.internal.text.Limits;
import dev.sieve.policy.internal.text.MarkSet;
import dev.sieve.policy.internal.text.Piece;
import dev.sieve.policy.internal.text.PieceSplitter;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Marks text. Other cores search several pieces at once, and take one after another through the {@link Stages}, while
 * the caller reads and sends. It takes up their results in order, so no mark depends on their timing.
 */
final class TextAnalysis implements Analysis {
    /** What to do when more text is undecided than may be held back. */
    interface SecondPass {
        /** Puts in the mark set the marks that would come too late, or returns false if they cannot be known. */
        boolean run() throws IOException;
    }

    private static final int PIECES_IN_FLIGHT = Workers.CPU_THREADS == 1 ? 1 : Math.min(15, 4 * Workers.CPU_THREADS);

    private final Rules rules;
    private final MarkSet marks;
    private final SecondPass secondPass;
    private final Stages stages;
    private final PieceSplitter splitter = new PieceSplitter();
    private final OrderedWork<Outcome> work = new OrderedWork<>(this::execute, PIECES_IN_FLIGHT);

    private boolean onePiece;
    private boolean markup;
    private boolean secondPassDone;
    private boolean stopped;
    private long undecided;
    private long decided;

    TextAnalysis(Rules rules, String name, MarkSet marks, SecondPass secondPass) {
        this.rules = rules;
        this.marks = marks;
        this.secondPass = secondPass;
        stages = new Stages(rules, name);
    }

    @Override
    public void add(ByteBuffer text) throws IOException {
        while (text.hasRemaining() && !stopped) {
            splitter.add(text);
            startPieces();
        }
    }

    @Override
    public void end() throws IOException {
        splitter.end();
        startPieces();
        while (!stopped && !work.isEmpty()) applyNext();
        stopped = true;
    }

    @Override
    public long decided() {
        return stopped ? Long.MAX_VALUE : decided;
    }

    @Nullable
    Shape shape() {
        return stages.shape();
    }

    private void startPieces() throws IOException {
        for (Piece piece = splitter.next(); piece != null && !stopped; piece = splitter.next()) {
            start(piece);
            if (work.isFull()) applyNext();
        }
    }

    private void start(Piece piece) {
        boolean first = piece.offsetOf(piece.from) == 0;
        if (first) markup = piece.text.at(piece.text.skip(piece.text.afterMark(), Ascii.SPACE)) == '<';
        onePiece = first && piece.isLast();
        work.submit(() -> search(piece), () -> {}, encoding -> stages.follow(piece, encoding), encoding -> {});
    }

    /** Handing a task to another thread pays only if this one has something else to do meanwhile. */
    private void execute(Runnable task) {
        if (onePiece || Workers.CPU_THREADS == 1) task.run();
        else Workers.cpu().execute(task);
    }

    private EncodingCheck search(Piece piece) {
        EncodingCheck encoding = EncodingCheck.of(piece);
        if (encoding.binaryAt() < 0) rules.content().find(piece.withinReach(), markup, piece::found);
        return encoding;
    }

    private void applyNext() throws IOException {
        Outcome outcome;
        try {
            outcome = work.take();
        } catch (RuntimeException | StackOverflowError bug) {
            giveUp(decided, "a rule failed with " + bug.getClass().getSimpleName());
            return;
        }
        Piece piece = outcome.piece();
        marks.mark(piece);
        outcome.marks().accept(marks);
        undecided = outcome.undecidedFrom();
        splitter.release(piece);
        Doubt doubt = outcome.doubt();
        if (doubt != null) giveUp(doubt.from(), doubt.reason());
        else if (!piece.isLast()) advance(piece.offsetOf(piece.to));
    }

    private void advance(long scanned) throws IOException {
        long heldFrom = scanned - Limits.HOLD_BACK_BYTES;
        if (undecided < heldFrom && !secondPassDone) {
            secondPassDone = secondPass.run();
            if (!secondPassDone) {
                giveUp(
                        undecided,
                        "a stream can be held back for only " + Limits.inWords(Limits.HOLD_BACK_BYTES)
                                + ", too little to judge this one (send it as a file)");
                return;
            }
        }
        decided = Math.max(undecided, heldFrom);
        stopped = decided >= marks.doubtFrom();
    }

    /** What is undecided could have been made secret by the text that will now never be read. */
    void giveUp(long from, String cause) {
        marks.giveUp(Math.min(from, undecided), cause);
        stopped = true;
        work.close();
    }
}
