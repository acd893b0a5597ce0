package dev.sieve.policy.internal.format;

import dev.sieve.internal.mark.Shape;
import dev.sieve.policy.internal.find.ContentRules;
import dev.sieve.policy.internal.find.NestedData;
import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Doubt;
import dev.sieve.policy.internal.text.Limits;
import dev.sieve.policy.internal.text.MarkSet;
import dev.sieve.policy.internal.text.PendingMarks;
import dev.sieve.policy.internal.text.Piece;
import dev.sieve.policy.internal.text.Stage;
import dev.sieve.policy.internal.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All of a policy's rules about structure. If it has any, a structured file that none of them fits is in doubt: the
 * author thought in columns and paths, and rules about content were never meant to protect it alone.
 *
 * @param othersSecret whether even plain text is kept from the rules about content
 */
public record StructureRules(Map<Format, List<Selection>> selections, boolean othersSecret) {
    private static final Selection NOTHING = Selection.secret(List.of(), false);
    private static final Set<String> SURELY_PLAIN = Set.of("log", "md");

    public boolean isEmpty() {
        return selections.isEmpty();
    }

    /** Picks the stages for a document by its name and its first piece. */
    public List<Stage> stagesFor(String name, Piece first, ContentRules content, PendingMarks marks) throws Doubt {
        boolean hasContentRules = !content.isEmpty();
        Format format = formatOf(name, first);
        Stage records = new SplitRecords(marks, !content.wideKeywords().isEmpty());
        if (format == Format.PLAIN) {
            if (!hasContentRules || othersSecret) throw new Doubt("no rule understands it, since it is not " + kinds());
            if (!isEmpty())
                marks.warn("plain", () -> "it is not " + kinds() + ", so only the rules about content apply");
            Selection passwords = passwordColumns(name, first.text, content);
            Stage lines = passwords == null ? longLines(marks) : new CsvStage(first, passwords, content, null, marks);
            NestedData data = nestedData(true);
            return data == null ? List.of(lines, records) : List.of(withoutData(data), lines, records);
        }
        Selection selection = isEmpty() ? NOTHING : selectionFor(format, name);
        if (selection == null)
            throw new Doubt("no rule understands it, since the policy has no " + format.word() + " rule for it");
        if (selection.listsPublic() && selection.names().isEmpty())
            throw new Doubt("the policy lists nothing in it as public");
        // Under a list of what is public, a key that nobody has seen is secret.
        NestedData nested = nestedData(selection.listsPublic());
        List<Stage> stages = new ArrayList<>(List.of(stageFor(format, first, selection, content, nested, marks)));
        if (format == Format.JSON) stages.add(records);
        for (String place : selection.scans().keySet())
            stages.add(new ScanStage(format, first, selection, place, marks));
        return stages;
    }

    static Stage stageFor(
            Format format,
            Piece first,
            Selection selection,
            ContentRules content,
            @Nullable NestedData nested,
            PendingMarks marks)
            throws Doubt {
        return switch (format) {
            case JSON -> new JsonStage(first, selection, !content.isEmpty(), nested, marks);
            case XML -> new XmlStage(first, selection, !content.isEmpty(), nested, marks);
            default -> new CsvStage(first, selection, content, nested, marks);
        };
    }

    /** Says whether any column or path has detectors of its own. */
    public boolean hasScans() {
        return selections.values().stream()
                .flatMap(List::stream)
                .anyMatch(each -> !each.scans().isEmpty());
    }

    /** Returns what notices data where these rules do not reach, or null if there are no rules. */
    public @Nullable NestedData nestedData(boolean anyData) {
        if (isEmpty()) return null;
        List<String> names = new ArrayList<>();
        selections.forEach((format, each) -> each.stream()
                .filter(selection -> !selection.listsPublic())
                .flatMap(selection -> selection.names().stream())
                .forEach(name ->
                        names.add(format == Format.CSV ? name : PathSyntax.lastName(name, format == Format.XML))));
        return new NestedData(names, anyData);
    }

    /** Data in plain text may go on for any number of lines, so all that follows it is in doubt. */
    private static Stage withoutData(NestedData nested) {
        return piece -> {
            if (nested.isIn(piece.text, piece.from, piece.withinReach().to)) {
                throw new Doubt(
                        piece.offsetOf(piece.from),
                        "its text holds JSON, XML or the name of a secret column or path, and those rules do not reach into plain text");
            }
        };
    }

    private Format formatOf(String name, Piece first) {
        Text text = first.text;
        Format named = Format.ofName(name);
        Format opening = Format.ofOpening(text, text.afterMark());
        if (isEmpty()) {
            // Parsing then serves only to find faults, and to allow long lines.
            if (named == Format.JSON || named == Format.XML) return named;
            boolean declared = text.has(text.afterMark(), "<?xml ");
            return first.endsInLine || declared ? opening : Format.PLAIN;
        }
        if (named != Format.PLAIN) return named;
        if (opening != Format.PLAIN) return opening;
        Selection table = selectionFor(Format.CSV, name);
        if (table != null && Header.mentions(text, table.names())) return Format.CSV;
        int line = text.afterMark();
        for (int count = 0; count < Header.SEARCHED_ROWS && line < first.to; count++) {
            if (selections.containsKey(Format.JSON) && text.has(text.skip(line, Ascii.BLANK), "{\""))
                return Format.JSON;
            Format later = Format.ofOpening(text, line);
            if (selections.containsKey(later)) return later;
            line = text.afterNewline(text.lineEnd(line));
        }
        if (!SURELY_PLAIN.contains(Shape.Format.extensionOf(name)) && Header.guess(text) != null) return Format.CSV;
        return Format.PLAIN;
    }

    /** In a table the name of a password stands far from its value, where no detector would see both. */
    private static @Nullable Selection passwordColumns(String name, Text text, ContentRules content) {
        if (!content.seeksPasswords()) return null;
        Header guess = Header.guess(text);
        if (guess == null && Format.ofName(name) != Format.CSV) return null;
        // The guess may be a title as wide as the table, and a single column gives none.
        return Stream.concat(Stream.ofNullable(guess), Header.headings(text))
                .filter(row -> guess == null || row.delimiter() == guess.delimiter())
                .map(row -> row.columns().stream().filter(content::hidesColumn).toList())
                .filter(names -> !names.isEmpty())
                .findFirst()
                .map(names -> Selection.secret(names, false))
                .orElse(null);
    }

    private @Nullable Selection selectionFor(Format format, String name) {
        return selections.getOrDefault(format, List.of()).stream()
                .filter(each -> each.appliesTo(name))
                .findFirst()
                .orElse(null);
    }

    private String kinds() {
        return selections.keySet().stream().sorted().map(Format::name).collect(Collectors.joining(" or "));
    }

    private static Stage longLines(PendingMarks marks) {
        return piece -> {
            if (!piece.startsInLine && !piece.endsInLine) return;
            marks.warn(
                    "long",
                    () -> piece.lineOf(piece.from) + ": a line is longer than " + Limits.inWords(Limits.LINE_BYTES)
                            + "; such lines go over TLS");
            marks.mark(
                    MarkSet.DOUBT,
                    piece.offsetOf(piece.from),
                    piece.offsetOf(Math.min(piece.to, piece.text.lineEnd(piece.from))));
        };
    }
}
