package dev.sieve.policy.internal.format;

import dev.sieve.internal.mark.Shape;
import dev.sieve.policy.internal.text.Doubt;
import dev.sieve.policy.internal.text.Limits;
import dev.sieve.policy.internal.text.Text;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The row that names a table's columns. What lies above it is a title.
 *
 * @param start the index at which it starts
 * @param body the index at which the row after it starts
 */
public record Header(char delimiter, int start, int body, List<String> columns) {
    static final int SEARCHED_ROWS = 32;

    private static final String DELIMITERS = Shape.DELIMITERS;

    /** Returns the first row that holds all the names. */
    static Header find(Text text, List<String> names) throws Doubt {
        Header best = null;
        List<String> fewestMissing = names;
        for (Header row : candidates(text)) {
            List<String> missing = row.missing(names);
            if (missing.size() < fewestMissing.size()) fewestMissing = missing;
            if (missing.isEmpty() && (best == null || row.isBetterThan(best))) best = row;
        }
        if (best == null && text.lineEnd(text.from) - text.from >= Limits.LINE_BYTES) {
            throw new Doubt("the table's first row is longer than " + Limits.inWords(Limits.LINE_BYTES));
        }
        if (best == null) throw new Doubt("the table has no column named " + String.join(" or ", fewestMissing));
        if (best.columns.size() == 1 && guess(text) != null) {
            throw new Doubt(
                    "the column " + names.get(0) + " stands alone in its row, above a table with other columns");
        }
        return best;
    }

    /** Returns the first row of the shape that most of the first rows share, or null if this looks like no table. */
    public static @Nullable Header guess(Text text) {
        Map<Integer, List<Header>> shapes = new LinkedHashMap<>();
        int[] rows = new int[Byte.MAX_VALUE];
        for (Header row : candidates(text)) {
            rows[row.delimiter]++;
            if (row.columns.size() < 2) continue;
            shapes.computeIfAbsent(row.columns.size() * rows.length + row.delimiter, unused -> new ArrayList<>())
                    .add(row);
        }
        return shapes.values().stream()
                .filter(alike -> alike.size() >= 2 && 2 * alike.size() > rows[alike.get(0).delimiter])
                .max(Comparator.comparingInt(
                        alike -> alike.size() * alike.get(0).columns.size()))
                .map(alike -> alike.stream().filter(Header::isFull).findFirst().orElse(alike.get(0)))
                .orElse(null);
    }

    /** Returns those of the first rows that could be a header, going by their having no digit. */
    static Stream<Header> headings(Text text) {
        return candidates(text).stream()
                .filter(row -> String.join("", row.columns).chars().noneMatch(Character::isDigit));
    }

    /** Says whether any of the first rows has one of the names as a whole field. */
    static boolean mentions(Text text, List<String> names) {
        return candidates(text).stream().anyMatch(row -> row.missing(names).size() < names.size());
    }

    /** Spells a name so that case, spaces, hyphens and underscores make no difference. */
    public static String plain(String name) {
        StringBuilder out = new StringBuilder();
        Normalizer.normalize(name, Normalizer.Form.NFKC)
                .toLowerCase(Locale.ROOT)
                .codePoints()
                .filter(c -> c > ' ' && c != '_' && c != '-' && Character.getType(c) != Character.FORMAT)
                .forEach(out::appendCodePoint);
        return out.toString();
    }

    public Row rowsOf(Text text) {
        return new Row(text, delimiter);
    }

    /** A spreadsheet pads a title with empty fields. */
    private boolean isFull() {
        return 2 * columns.stream().filter(name -> !name.isEmpty()).count() > columns.size();
    }

    private boolean isBetterThan(Header other) {
        if (start == other.start || other.columns.size() == 1) return columns.size() > other.columns.size();
        return start < other.start && columns.size() > 1;
    }

    private List<String> missing(List<String> names) {
        Set<String> present = columns.stream().map(Header::plain).collect(Collectors.toSet());
        return names.stream().filter(name -> !present.contains(plain(name))).toList();
    }

    private static List<Header> candidates(Text text) {
        List<Header> rows = new ArrayList<>();
        for (int i = 0; i < DELIMITERS.length(); i++) {
            Row row = new Row(text, DELIMITERS.charAt(i));
            int at = text.afterMark();
            for (int count = 0;
                    count < SEARCHED_ROWS && at < Math.min(text.to, text.from + Limits.VALUE_BYTES);
                    count++) {
                row.read(at);
                if (row.fault() == null && !row.isBlank())
                    rows.add(new Header(DELIMITERS.charAt(i), at, row.next(), row.values()));
                at = row.fault() == null ? row.next() : text.afterNewline(text.lineEnd(at));
            }
        }
        return rows;
    }
}
