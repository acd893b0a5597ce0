package dev.sieve.policy.internal.file;

import dev.sieve.SieveException;
import dev.sieve.internal.mark.Document;
import dev.sieve.internal.text.Printable;
import dev.sieve.policy.internal.find.ContentRules;
import dev.sieve.policy.internal.find.Detector;
import dev.sieve.policy.internal.format.Format;
import dev.sieve.policy.internal.format.Header;
import dev.sieve.policy.internal.format.Row;
import dev.sieve.policy.internal.text.Limits;
import dev.sieve.policy.internal.text.Text;
import dev.sieve.policy.internal.text.Utf16;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Drafts a policy from the start of a table. It makes nothing public, since values cannot show that they are harmless. */
public final class Suggestion {
    private static final int SAMPLE_BYTES = Limits.MIB;
    private static final int MAX_ROWS = 2000;
    private static final int MAX_CATEGORIES = 20;
    private static final int MIN_ROWS_PER_CATEGORY = 3;
    private static final int MAX_CATEGORY_CHARS = 40;

    private static final Pattern TELLING_NAME = Pattern.compile(
            "name|first|last|maiden|surn|mail|phone|mobile|addr|street|city|town|county|state|country|zip|post|birth|dob|death|ssn|passport"
                    + "|licen|driver|card|iban|account|salary|wage|income|expens|passw|secret|token|gender|sex|race|ethnic|relig|marital|diagnos"
                    + "|patient|customer|user|owner|member|note|comment|id$|^(lat|lon|lng|age|pin|cvv|cvc|ip)");
    private static final Pattern AMOUNT = Pattern.compile("[-+]?[$€£]?(0|[1-9]\\d{0,3})([.,]\\d{1,2})?( ?[%$€£])?");
    private static final ContentRules DETECTORS = ContentRules.of(Detector.named("all"));

    private Suggestion() {}

    /** Returns YAML, or throws if the document is no table. */
    public static String draft(Document table, String name) throws IOException {
        ByteBuffer start =
                ByteBuffer.allocate(table.isStream() ? SAMPLE_BYTES : (int) Math.min(SAMPLE_BYTES, table.size()));
        table.read(0, start);
        Text text = new Text(start.array(), 0, start.position());
        Utf16 wide = Utf16.of(text);
        if (wide != null) {
            ByteBuffer narrow = wide.narrow(start.flip());
            text = new Text(narrow.array(), narrow.arrayOffset(), narrow.arrayOffset() + narrow.limit());
        }
        text = text.copy(text.afterMark(), text.to);
        boolean plain = text.find(0, '\0') == text.to && Format.ofOpening(text, 0) == Format.PLAIN;
        Header header = plain ? Header.guess(text) : null;
        if (header == null) throw refusal(name + " is not a table with a header and a row; give a CSV or TSV file");
        if (header.columns().stream()
                .anyMatch(column -> AMOUNT.matcher(column).matches()
                        || !DETECTORS.firing(column).isEmpty())) {
            throw refusal("the first row of " + name + " looks like data; give the table a header");
        }
        List<List<String>> rows = new ArrayList<>();
        Row row = header.rowsOf(text);
        for (int at = header.body(); at < text.to && rows.size() < MAX_ROWS; at = row.next()) {
            row.read(at);
            if (row.fault() != null) break;
            if (row.fields() == header.columns().size()) rows.add(row.values());
        }
        return yaml(header.columns(), rows);
    }

    private static String yaml(List<String> columns, List<List<String>> rows) {
        StringBuilder candidates = new StringBuilder();
        StringBuilder withheld = new StringBuilder();
        for (int i = 0; i < columns.size(); i++) {
            if (Header.plain(columns.get(i)).isEmpty()) continue;
            int column = i;
            List<String> values = rows.stream()
                    .map(row -> row.get(column))
                    .filter(value -> !value.isEmpty())
                    .toList();
            String objection = objection(columns.get(i), values);
            String remark =
                    objection != null ? objection : isAmounts(values) ? "small numbers" : "a few values that repeat";
            (objection == null ? candidates : withheld)
                    .append("    # - " + quoted(columns.get(i)) + "  # " + remark + "\n");
        }
        return "# A draft from " + rows.size()
                + " rows. Every column is secret until you remove the # before its name.\n"
                + "detect: all\nothers: secret\ncsv:\n  public:\n"
                + (candidates.isEmpty()
                        ? ""
                        : "    # Check each of these. A diagnosis or an age looks just the same.\n" + candidates)
                + (withheld.isEmpty() ? "" : "    # These should probably stay secret.\n" + withheld);
    }

    private static @Nullable String objection(String name, List<String> values) {
        if (DETECTORS.hidesColumn(name)) return "its name suggests a password";
        if (values.isEmpty()) return "empty in the sample";
        Set<String> fired = DETECTORS.firing(String.join("\n", values));
        if (!fired.isEmpty()) return "looks like " + String.join(", ", fired);
        if (TELLING_NAME.matcher(Header.plain(name)).find()) return "its name suggests something personal";
        long distinct = values.stream().distinct().count();
        boolean categories = distinct <= MAX_CATEGORIES
                && distinct * MIN_ROWS_PER_CATEGORY <= values.size()
                && values.stream().allMatch(value -> value.length() <= MAX_CATEGORY_CHARS);
        return categories || isAmounts(values) ? null : "free text, codes or large numbers";
    }

    private static boolean isAmounts(List<String> values) {
        return values.stream().allMatch(value -> AMOUNT.matcher(value).matches());
    }

    /** In double quotes with escapes, so that no name can end its line or drive a terminal. */
    private static String quoted(String name) {
        return '"' + Printable.of(name.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
    }

    private static SieveException refusal(String message) {
        return new SieveException(SieveException.Kind.USAGE, message);
    }
}
