package dev.sieve.policy.internal;

import dev.sieve.internal.mark.Placeholder;
import dev.sieve.policy.internal.find.Detector;
import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Doubt;
import dev.sieve.policy.internal.text.Limits;
import dev.sieve.policy.internal.text.MarkSet;
import dev.sieve.policy.internal.text.PendingMarks;
import dev.sieve.policy.internal.text.Piece;
import dev.sieve.policy.internal.text.PieceSplitter;
import dev.sieve.policy.internal.text.Stage;
import dev.sieve.policy.internal.text.Text;
import dev.sieve.policy.internal.text.Utf16;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Searches a redacted view for what a policy calls secret. Unlike marking, it reports each find without waiting for the
 * rest of the document, takes no placeholder for a secret, and takes no doubt for one either. One thread at a time uses it.
 */
public final class ViewScanner {
    private record Find(int at, String rule) {}

    private final Rules rules;
    private final String name;
    private final ObjLongConsumer<String> findings;
    private final PieceSplitter splitter = new PieceSplitter();
    private final PendingMarks marks = new PendingMarks();
    private final List<Find> finds = new ArrayList<>();
    private List<Stage> stages = List.of();
    private @Nullable Utf16 wide;
    private boolean started;
    private boolean markup;
    private String doubt = "";

    /** The line on which the next piece starts. */
    private long line = 1;

    private long searchedAheadTo;
    private long reportedLine;
    private final Set<String> reportedRules = new HashSet<>();

    /** Takes the document's name without its folder, or nothing, and what hears each rule once for a line. */
    public ViewScanner(Rules rules, String name, ObjLongConsumer<String> findings) {
        this.rules = rules;
        this.name = name;
        this.findings = findings;
    }

    /** Takes the next bytes. Up to 512 KiB wait for the text after them. */
    public void add(byte[] bytes, int length) {
        if (!started) wide = Utf16.of(new Text(bytes, 0, length));
        ByteBuffer text = ByteBuffer.wrap(bytes, 0, length);
        if (wide != null) text = wide.narrow(text);
        if (!started) {
            Text start = new Text(text.array(), 0, text.remaining());
            markup = start.at(start.skip(start.afterMark(), Ascii.SPACE)) == '<';
        }
        started = true;
        while (text.hasRemaining()) {
            splitter.add(text);
            scanPieces();
        }
    }

    /**
     * Searches the text that waits. The rules about structure leave its last line, or the last 8 KiB of a long one.
     *
     * @param toLastByte whether to report a find that ends where the text does, which more text might undo
     */
    public void searchAhead(boolean toLastByte) {
        Piece early = rules.structure().isEmpty() ? null : splitter.nextEarly();
        if (early != null) finish(early);
        Piece rest = splitter.rest();
        int from = rest.indexOf(Math.max(rest.offsetOf(rest.from), searchedAheadTo - Limits.REACH_BYTES));
        rules.content().find(rest.text.part(from - Limits.REACH_BYTES, rest.to), markup, (rule, start, end) -> {
            if (start >= from && (toLastByte || end < rest.to)) note(rest.text, rule, start, end);
        });
        searchedAheadTo = rest.offsetOf(rest.to);
        report(rest);
    }

    public void end() {
        splitter.end();
        if (started) scanPieces();
    }

    /** Returns why some rules could not be applied to all of the view, or nothing. */
    public String doubt() {
        return doubt;
    }

    private void scanPieces() {
        for (Piece piece = splitter.next(); piece != null; piece = splitter.next()) finish(piece);
    }

    private void finish(Piece piece) {
        scan(piece);
        report(piece);
        line += linesBetween(piece.text, piece.from, piece.to);
        splitter.release(piece);
    }

    private void scan(Piece piece) {
        Text text = piece.text;
        boolean first = piece.offsetOf(piece.from) == 0;
        if (first && piece.isLast() && firstShown(text, piece.from, piece.to) == piece.to) return;
        piece.startsOnLine(line);
        EncodingCheck encoding = EncodingCheck.of(piece);
        if (encoding.binaryAt() >= 0 || encoding.foreignAt() >= 0) doubt = "it is not text that the rules can read";
        rules.content().find(piece.withinReach(), markup, (rule, start, end) -> {
            if (start >= piece.from && start < piece.to) note(text, rule, start, end);
        });
        try {
            if (first) stages = rules.structure().stagesFor(name, piece, rules.content(), marks);
            for (Stage stage : stages) stage.scan(piece);
        } catch (Doubt raised) {
            stages = List.of();
            if (!rules.structure().isEmpty()) doubt = raised.reason();
        }
        marks.drain((rule, from, to) ->
                note(text, rule, piece.indexOf(Math.max(from, piece.offsetOf(piece.from))), piece.indexOf(to)));
    }

    private void note(Text text, String rule, int from, int to) {
        if (rule.equals(MarkSet.DOUBT)) return;
        int end = Math.min(to, text.to);
        int shown = firstShown(text, from, end);
        // A password is taken to run to the end of its line, but one that starts as a placeholder has been hidden.
        boolean hiddenPassword =
                rule.equals(Detector.PASSWORD.rule()) && text.part(from, shown).find(from, Placeholder.WORD) < shown;
        if (shown < end && !hiddenPassword) finds.add(new Find(shown, rule));
    }

    /** Returns the first index whose byte can be no part of a placeholder, or else {@code to}. */
    private static int firstShown(Text text, int from, int to) {
        int at = from;
        for (int back = 1; back < Placeholder.WORD.length(); back++) {
            if (text.has(from - back, Placeholder.WORD)) at = from - back;
        }
        while (at < to && Placeholder.PUNCTUATION.indexOf(text.at(at)) >= 0)
            at += text.has(at, Placeholder.WORD) ? Placeholder.WORD.length() : 1;
        return Math.min(at, to);
    }

    private void report(Piece piece) {
        finds.sort(Comparator.comparingInt(Find::at).thenComparing(Find::rule));
        long number = line;
        int counted = piece.from;
        for (Find find : finds) {
            number += linesBetween(piece.text, counted, find.at());
            counted = Math.max(counted, find.at());
            if (number > reportedLine) reportedRules.clear();
            if (number >= reportedLine && reportedRules.add(find.rule())) findings.accept(find.rule(), number);
            reportedLine = Math.max(reportedLine, number);
        }
        finds.clear();
    }

    private static int linesBetween(Text text, int from, int to) {
        Text part = text.part(from, to);
        int lines = 0;
        for (int at = part.lineEnd(from); at < to; at = part.lineEnd(text.afterNewline(at))) lines++;
        return lines;
    }
}
