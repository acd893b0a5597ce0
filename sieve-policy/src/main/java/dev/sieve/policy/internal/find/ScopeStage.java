package dev.sieve.policy.internal.find;

import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Bits;
import dev.sieve.policy.internal.text.MarkSet;
import dev.sieve.policy.internal.text.PendingMarks;
import dev.sieve.policy.internal.text.Piece;
import dev.sieve.policy.internal.text.Stage;
import dev.sieve.policy.internal.text.Text;
import java.util.BitSet;

/** Makes the whole scope around each keyword secret. */
final class ScopeStage implements Stage {
    private final Scope scope;
    private final PendingMarks marks;
    private long start;
    private boolean hit;
    private boolean inCode;

    ScopeStage(Scope scope, PendingMarks marks) {
        this.scope = scope;
        this.marks = marks;
    }

    @Override
    public void scan(Piece piece) {
        BitSet keywords = found(piece, scope.rule());
        // Text that could not be searched may hold a keyword.
        keywords.or(found(piece, MarkSet.DOUBT));
        int keyword = keywords.nextSetBit(0);
        for (int at = piece.from; at < piece.to; ) {
            boolean blank = !hit && start == piece.offsetOf(at) && piece.text.is(at, Ascii.NEWLINE);
            int end = blank && scope != Scope.DOCUMENT ? at : nextBreak(piece.text, at, piece.to);
            if (keyword >= 0 && keyword < end - piece.from) {
                hit = true;
                keyword = keywords.nextSetBit(end - piece.from);
            }
            if (hit) {
                marks.mark(scope.rule(), start, piece.offsetOf(end));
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

    private static BitSet found(Piece piece, String rule) {
        Bits found = piece.findings().get(rule);
        return found == null ? new BitSet() : found.slice(0, piece.to - piece.from);
    }

    /** Between Markdown's fences, a line that starts with # is a comment in code and ends no chapter. */
    private int nextBreak(Text text, int at, int to) {
        if (scope != Scope.CHAPTER) return scope.nextBreak(text, at, to);
        while (true) {
            int end = scope.nextBreak(text, at, to);
            for (Text lines = text.part(at, end); at < end; at = lines.lineEnd(at) + 1) {
                int first = lines.skip(at, Ascii.BLANK);
                inCode ^= lines.has(first, "```") || lines.has(first, "~~~");
            }
            if (!inCode || end == to) return end;
            at = end + 1;
        }
    }
}
