package dev.sieve.sim;

import dev.sieve.SieveException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a trace keeps its times and sizes, and in what units.
 *
 * @param columns how many cells a row may fill
 * @param size null if the trace has no sizes
 */
record TraceLayout(int columns, Column time, @Nullable Column size) {
    /** A column, whose values count units of 10^exponent nanoseconds or bytes, or else {@link #DAYS}. */
    record Column(int index, int exponent, String unit) {}

    static final String DAYS = "days";

    private static final Pattern TIME = Pattern.compile(
            "(?:arrival ?)?(?:timestamp|date ?time|time|arrival|arrived|t\\b|(?=seconds$)) ?(?:in )?(\\w*)");
    private static final Pattern SIZE = Pattern.compile("(?:file ?)?(?:size|length|(?=bytes$)) ?(?:in )?(\\w*)");
    private static final Map<String, Integer> TIME_UNITS =
            Map.of("", 9, "s", 9, "sec", 9, "secs", 9, "seconds", 9, "utc", 9, "ms", 6, "us", 3, "ns", 0, DAYS, 9);
    private static final Map<String, Integer> SIZE_UNITS = Map.of("", 0, "b", 0, "bytes", 0, "kb", 3, "mb", 6, "gb", 9);

    /** Without a header, a row is seconds and then, if the first row has them, bytes. */
    static TraceLayout headless(List<String> firstRow) {
        return firstRow.size() == 1
                ? new TraceLayout(1, new Column(0, 9, ""), null)
                : new TraceLayout(2, new Column(0, 9, ""), new Column(1, 0, ""));
    }

    static boolean namesTime(String cell) {
        Matcher name = TIME.matcher(words(cell));
        return name.matches() && TIME_UNITS.containsKey(name.group(1));
    }

    /** Reads a header in which some cell {@link #namesTime}. */
    static TraceLayout of(List<String> header, InputText input, int line) throws SieveException {
        Column time = null;
        Column size = null;
        for (int i = 0; i < header.size(); i++) {
            String cell = header.get(i);
            Matcher timeName = TIME.matcher(words(cell));
            Matcher sizeName = SIZE.matcher(words(cell));
            if (timeName.matches() && TIME_UNITS.containsKey(timeName.group(1))) {
                if (time != null) throw input.error(line, InputText.quote(cell) + " is a second time column; keep one");
                time = new Column(i, TIME_UNITS.get(timeName.group(1)), timeName.group(1));
            } else if (sizeName.matches()) {
                if (size != null) throw input.error(line, InputText.quote(cell) + " is a second size column; keep one");
                Integer exponent = SIZE_UNITS.get(sizeName.group(1));
                if (exponent == null) {
                    throw input.error(line, InputText.quote(cell) + " has an unknown unit; use bytes, KB, MB or GB");
                }
                size = new Column(i, exponent, sizeName.group(1));
            }
        }
        if (time == null) throw input.error(line, "no column holds times; name one of them time");
        return new TraceLayout(header.size(), time, size);
    }

    /** Makes {@code Time (ms)} and {@code time_ms} alike. */
    private static String words(String cell) {
        return cell.toLowerCase(Locale.ROOT)
                .replace('\u00b5', 'u')
                .replaceAll("[^a-z0-9]+", " ")
                .strip();
    }
}
