package dev.sieve.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** In a table that keeps to RFC 4180, no byte of a secret column is clear. */
class CsvFuzzTest extends MarkingFuzzTest {
    private static final String HEADER = "name,qty\n";
    private static final String FIELD = "(?:\"((?:[^\"]|\"\")*+)\"|([^\",\r\n]*+))";
    private static final Pattern ROW = Pattern.compile("\\G" + FIELD + "," + FIELD + "\r?\n");

    private final List<Policy> policies =
            List.of(Marks.policy("csv: {secret: [name]}"), Marks.policy("{csv: {public: [qty]}, detect: email}"));

    @Override
    protected List<byte[]> seeds() {
        return latin1(
                HEADER + "Ann,1\n\"B,\"\"o\"\"\nb\",2\r\n",
                "A title\n\nqty;Name;x\n1;Ann;a@b.org\n\nname;qty\n",
                "\357\273\277sep=|\nname|qty\nAnn|1",
                "name\tqty\rAnn\t1\r");
    }

    @Override
    protected boolean check(byte[] input) {
        boolean anyClear = false;
        for (Policy policy : policies) {
            Marks marks = marks(policy, "a.csv", input);
            anyClear |= !marks.clear().isEmpty();
            if (!marks.delivered().startsWith(HEADER)) continue;
            for (Matcher row = ROW.matcher(marks.delivered()).region(HEADER.length(), input.length); row.find(); ) {
                int name = row.group(1) != null ? 1 : 2;
                // A header that is repeated, as where exports were joined, is as public as the first.
                if (row.group(name)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^a-z0-9]", "")
                        .equals("name")) continue;
                assertThat(marks.covers(row.start(name), row.end(name)))
                        .as(row.group())
                        .isTrue();
            }
        }
        return anyClear;
    }
}
