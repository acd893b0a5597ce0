package dev.sieve.policy.internal.format;

import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Watches a table's rows for a sign that its columns are no longer where the header put them. */
final class LaterHeaders {
    static final String SIDEWAYS = "the table's headings seem to run down its side";

    private final List<String> names;
    private final Set<String> known;
    private final Set<String> listed;
    private final boolean listsPublic;

    /** The outlines of the names, which let most rows be dismissed without being decoded. */
    private final BitSet outlines = new BitSet();

    private final byte[] openings;

    private long rows;
    private boolean afterGap;
    private boolean hadDigit;

    /** The header's {@code names}, and those that the policy has {@code listed}, are spelt by {@link Header#plain}. */
    LaterHeaders(Row header, List<String> names, Set<String> listed, boolean listsPublic) {
        this.listsPublic = listsPublic;
        this.names = names;
        this.listed = listed;
        known = new HashSet<>(names);
        known.remove("");
        for (int field = 0; field < header.fields(); field++) outlines.set(header.outline(field));
        outlines.clear(0);
        openings = Row.openings(outlines);
    }

    /** Takes each row in turn, and returns why it and all after it are in doubt, or null. */
    @Nullable
    String objection(Row row) {
        rows++;
        if (row.isEmpty()) {
            afterGap = true;
            return null;
        }
        boolean hasDigit = row.hasDigit();
        boolean heading = afterGap && hadDigit && !hasDigit;
        afterGap = false;
        hadDigit = hasDigit;
        if (!heading && !isNearTop() && !mayHoldNames(row)) return null;
        List<String> fields = row.values().stream().map(Header::plain).toList();
        if (fields.equals(names.subList(0, Math.min(fields.size(), names.size())))) return null;
        long found = fields.stream().distinct().filter(known::contains).count();
        if (found >= namesInHeader(row) || (isNearTop() && movesListed(fields)))
            return "another header puts the columns in other places";
        if (!listsPublic && isNearTop() && fields.size() > 1 && listed.contains(fields.get(0))) return SIDEWAYS;
        return heading ? "another table seems to start after an empty row" : null;
    }

    /** Says whether the last row is among those in which the header was sought. */
    boolean isNearTop() {
        return rows < Header.SEARCHED_ROWS;
    }

    private boolean movesListed(List<String> fields) {
        return new HashSet<>(fields).containsAll(listed)
                && listed.stream().anyMatch(name -> fields.indexOf(name) != names.indexOf(name));
    }

    private boolean mayHoldNames(Row row) {
        if (row.countOpening(openings) < namesInHeader(row)) return false;
        int spare = row.fields() - namesInHeader(row);
        for (int field = 0; field < row.fields() && spare >= 0; field++) {
            if (!outlines.get(row.outline(field))) spare--;
        }
        return spare >= 0;
    }

    /** Returns how many of a row's fields must be known names for it to count as a header. */
    private int namesInHeader(Row row) {
        return Math.max(2, (Math.min(row.fields(), names.size()) + 1) / 2);
    }
}
