package dev.sieve.policy.internal.format;

import static java.util.Objects.requireNonNull;

import dev.sieve.policy.internal.find.ContentRules;
import dev.sieve.policy.internal.text.Doubt;
import dev.sieve.policy.internal.text.Limits;
import dev.sieve.policy.internal.text.MarkSet;
import dev.sieve.policy.internal.text.PendingMarks;
import dev.sieve.policy.internal.text.Piece;
import dev.sieve.policy.internal.text.Stage;
import dev.sieve.policy.internal.text.Text;
import java.util.List;
import java.util.Set;

/** Runs detectors on one column or path. The format's own stage finds the values, by taking them for secret. */
final class ScanStage implements Stage {
    private final Stage values;
    private final PendingMarks found = new PendingMarks();
    private final String valueRule;
    private final boolean markup;
    private final ContentRules detectors;
    private final PendingMarks marks;

    ScanStage(Format format, Piece first, Selection selection, String place, PendingMarks marks) throws Doubt {
        this.marks = marks;
        detectors = requireNonNull(selection.scans().get(place));
        valueRule = format.word() + ":" + place;
        markup = format == Format.XML;
        // A value that has been renamed is secret under a list of what is public, and would go unsearched otherwise.
        Selection one = Selection.secret(List.of(place), selection.listsPublic());
        values = StructureRules.stageFor(format, first, one, ContentRules.of(Set.of()), null, found);
    }

    @Override
    public void scan(Piece piece) throws Doubt {
        try {
            values.scan(piece);
        } finally {
            found.drain((rule, from, to) -> {
                if (rule.equals(valueRule)) search(piece, piece.indexOf(from), piece.indexOf(to));
                else if (!rule.equals(XmlStage.COMMENT_RULE)) marks.mark(rule, from, to);
            });
        }
    }

    private void search(Piece piece, int from, int to) {
        if (to - from > Limits.VALUE_BYTES) {
            ValueDoubt.LONG.warn(marks, piece, from);
            marks.mark(MarkSet.DOUBT, piece.offsetOf(from), piece.offsetOf(to));
            return;
        }
        // A value that goes on in another piece is searched with its surroundings.
        boolean cut = (from <= piece.from && piece.offsetOf(from) > 0) || (to >= piece.to && !piece.isLast());
        int reach = cut ? Limits.REACH_BYTES : 0;
        Text value = piece.text.part(from - reach, to + reach);
        detectors.find(value, markup, (rule, start, end) -> {
            if (start < to && end > from)
                marks.mark(rule, piece.offsetOf(Math.max(start, from)), piece.offsetOf(Math.min(end, to)));
        });
    }

    @Override
    public long undecidedFrom() {
        return values.undecidedFrom();
    }
}
