package dev.sieve.policy.internal.format;

import dev.sieve.internal.mark.Shape;
import dev.sieve.policy.internal.find.ContentRules;
import dev.sieve.policy.internal.find.Detector;
import dev.sieve.policy.internal.find.NestedData;
import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Doubt;
import dev.sieve.policy.internal.text.MarkSet;
import dev.sieve.policy.internal.text.PendingMarks;
import dev.sieve.policy.internal.text.Piece;
import dev.sieve.policy.internal.text.Stage;
import dev.sieve.policy.internal.text.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Marks a table's columns. A row is read to its end before any of it is marked. */
final class CsvStage implements Stage {
    /** Neighbouring columns that one rule makes secret, and whether another secret follows them. */
    private record Span(String rule, int first, int last, boolean joined) {}

    private final PendingMarks marks;
    private final Header header;
    private final @Nullable NestedData nested;

    /** For each column the rule that makes it secret, or null. */
    private final @Nullable String[] rules;

    private final List<Span> spans;
    private final LaterHeaders laterHeaders;

    private long position;
    private boolean afterBlank;
    private boolean afterShortRow;

    CsvStage(Piece first, Selection selection, ContentRules content, @Nullable NestedData nested, PendingMarks marks)
            throws Doubt {
        this.nested = nested;
        this.marks = marks;
        header = Header.find(first.text, selection.names());
        if (first.text.has(first.text.skip(first.text.afterMark(), Ascii.SPACE), "-[ record "))
            throw new Doubt(LaterHeaders.SIDEWAYS);
        List<String> names = header.columns().stream().map(Header::plain).toList();
        rules = new String[names.size()];
        Map<String, String> listed = new HashMap<>();
        for (String name : selection.names()) listed.put(Header.plain(name), name);
        Row row = header.rowsOf(first.text);
        row.read(header.start());
        laterHeaders = new LaterHeaders(row, names, listed.keySet(), selection.listsPublic());
        for (int column = 0; column < rules.length; column++) {
            String name = listed.get(names.get(column));

            if (!selection.listsPublic()) {
                if (name != null) rules[column] = "csv:" + name;
            } else if (name == null || Collections.frequency(names, names.get(column)) > 1) {
                if (name != null) marks.warn(name, () -> "two columns are named " + name + "; both go over TLS");
                // The name of a column that nobody foresaw may be data itself.
                rules[column] = "csv:unlisted";
            }
            if (rules[column] == null && content.hidesColumn(header.columns().get(column)))
                rules[column] = Detector.PASSWORD.rule();
        }
        spans = spansOf(rules);
        marks.mark("csv:title", first.offsetOf(first.text.afterMark()), first.offsetOf(header.start()));
        if (selection.listsPublic()) markColumns(first, row);
        position = first.offsetOf(header.body());
    }

    @Override
    public Shape shape() {
        return new Shape(Shape.Format.CSV, header.delimiter(), rules.length);
    }

    @Override
    public void scan(Piece piece) throws Doubt {
        Row row = header.rowsOf(piece.text);
        int at = piece.indexOf(position);
        for (; at < piece.to; at = row.next()) {
            row.read(at);
            String fault = row.fault();
            if (fault != null) throw doubt(piece, at, fault);
            boolean fits = row.fields() == rules.length;
            String other = laterHeaders.objection(row);
            if (other != null) throw doubt(piece, at, other);
            boolean blank = row.isBlank();
            if (!fits && !blank) misfit(piece, row);
            else if (row.spansLines() && swallowsRow(piece.text, row)) {
                marks.warn(
                        "swallowed",
                        () -> piece.lineOf(row.start(0))
                                + ": a quoted field may have swallowed another row; such rows go over TLS");
                marks.mark(MarkSet.DOUBT, piece.offsetOf(at), piece.offsetOf(row.end()));
            } else if (afterShortRow) {
                // A line end in an unquoted field cuts a row in two, and the second half may happen to fit.
                marks.mark(MarkSet.DOUBT, piece.offsetOf(at), piece.offsetOf(row.end()));
            } else if (fits) {
                markColumns(piece, row);
                if (nested != null) markNested(piece, row, nested);
            }
            afterBlank = blank;
            if (!blank) afterShortRow = row.fields() < rules.length;
        }
        position = piece.offsetOf(at);
    }

    /** What was taken for the header may yet turn out to be part of a title. */
    @Override
    public long undecidedFrom() {
        return laterHeaders.isNearTop() ? 0 : Long.MAX_VALUE;
    }

    private static List<Span> spansOf(@Nullable String[] rules) {
        List<Span> spans = new ArrayList<>();
        for (int column = 0; column < rules.length; column++) {
            String rule = rules[column];
            if (rule == null) continue;
            int first = column;
            while (column + 1 < rules.length && rule.equals(rules[column + 1])) column++;
            spans.add(new Span(rule, first, column, column + 1 < rules.length && rules[column + 1] != null));
        }
        return spans;
    }

    private void markColumns(Piece piece, Row row) {
        for (Span span : spans) {
            // The delimiter between two secrets would only show their lengths.
            int end = row.end(span.last()) + (span.joined() ? 1 : 0);
            marks.mark(span.rule(), piece.offsetOf(row.start(span.first())), piece.offsetOf(end));
        }
    }

    private void markNested(Piece piece, Row row, NestedData nested) {
        boolean hasSyntax = nested.hasSyntax(piece.text, row.start(0), row.end());
        for (int column = 0; column < rules.length; column++) {
            if (rules[column] != null) continue;
            int from = row.start(column);
            int to = row.end(column);
            if (!(hasSyntax ? nested.isIn(piece.text, from, to) : NestedData.isEncoded(piece.text, from, to))) continue;
            ValueDoubt.NESTED.warn(marks, piece, from);
            marks.mark(MarkSet.DOUBT, piece.offsetOf(from), piece.offsetOf(to));
        }
    }

    private void misfit(Piece piece, Row row) throws Doubt {
        int start = row.start(0);
        String problem = "a row has " + row.fields() + (row.fields() == 1 ? " field" : " fields")
                + " where the header has " + rules.length;
        // After an empty line this may be another table, and after a stray quote the rows may be out of step.
        if (afterBlank || row.spansLines()) throw doubt(piece, start, problem);
        marks.warn(
                "misfit",
                () -> piece.lineOf(start) + ": " + problem
                        + "; such rows go over TLS, and so does one after a short row");
        marks.mark(MarkSet.DOUBT, piece.offsetOf(start), piece.offsetOf(row.end()));
    }

    /** Two stray quotes in one column join their rows into one that has the right number of fields. */
    private boolean swallowsRow(Text text, Row row) {
        for (int column = 0; column < rules.length; column++) {
            Text field = text.part(row.start(column), row.end(column));
            if (rules[column] != null || field.lineEnd(field.from) == field.to) continue;
            int delimiters = 0;
            for (int at = field.from; at < field.to; at++) delimiters += field.at(at) == header.delimiter() ? 1 : 0;
            if (delimiters > 0 && delimiters >= rules.length - 1) return true;
        }
        return false;
    }

    private static Doubt doubt(Piece piece, int row, String problem) {
        return new Doubt(piece.offsetOf(row), piece.lineOf(row) + ": " + problem);
    }
}
