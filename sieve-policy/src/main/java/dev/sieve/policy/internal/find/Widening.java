package dev.sieve.policy.internal.find;

import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Ledger;
import dev.sieve.policy.internal.text.Piece;
import dev.sieve.policy.internal.text.Stage;
import java.util.BitSet;

/** Makes the whole scope around each keyword secret. */
final class Widening implements Stage {
    private final Scope scope;
    private final Ledger ledger;
    private long start;
    private boolean hit;

    Widening(Scope scope, Ledger ledger) {
        this.scope = scope;
        this.ledger = ledger;
    }

    @Override
    public void scan(Piece piece) {
        BitSet keywords = piece.findings().getOrDefault(scope.rule(), new BitSet());
        int keyword = keywords.nextSetBit(0);
        for (int at = piece.from; at < piece.to; ) {
            boolean blank = !hit && start == piece.offsetOf(at) && piece.text.is(at, Ascii.NEWLINE);
            int end = blank && scope != Scope.DOCUMENT ? at : scope.nextBreak(piece.text, at, piece.to);
            if (keyword >= 0 && keyword < end - piece.from) {
                hit = true;
                keyword = keywords.nextSetBit(end - piece.from);
            }
            if (hit) {
                ledger.mark(scope.rule(), start, piece.offsetOf(end));
                start = piece.offsetOf(end);
            }
            if (end == piece.to) return;
            at = end + 1;
            start = piece.offsetOf(at);
            hit = false;
        }
    }

    @Override
    public long undecidedFrom() {
        return start;
    }
}
