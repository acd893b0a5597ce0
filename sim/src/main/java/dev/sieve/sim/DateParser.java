package dev.sieve.sim;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.util.Iterator;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the dates of one trace: ISO, and the forms in which spreadsheets save them. They are UTC unless they say. */
final class DateParser {
    private static final String DAY = "\\d{1,4}[-/. ](?:\\d\\d?|[A-Za-z]{3})[-/. ]\\d{1,4}";
    private static final Pattern DATE = Pattern.compile("(" + DAY + ")(?:(?:T|,?\\h++)(\\d\\d?:.*))?");
    private static final Pattern SLASHES = Pattern.compile("(?<![\\d/])(\\d\\d?)/(\\d\\d?)/\\d{4}(?=,?\\h++\\d\\d?:)");
    private static final Pattern HALF_DAY = Pattern.compile("(.*\\d)\\h?([AaPp][Mm])");
    private static final int MONTHS = 12;
    private static final DateTimeFormatter CLOCK = formatter("h:mm[:ss]a");
    private static final DateTimeFormatter DAY_FIRST = formatter("d/M/uuuu");
    private static final DateTimeFormatter MONTH_FIRST = formatter("M/d/uuuu");
    private static final DateTimeFormatter UNMISTAKABLE =
            formatter("[uuuu-M-d][uuuu/M/d][d.M.uuuu][d MMM uuuu][d-MMM-uuuu]");

    /** Null if the trace does not show whether the day or the month comes first. */
    private final @Nullable DateTimeFormatter slashes;

    /** @param lines the whole trace, since any row may settle what 1/2/2025 means */
    DateParser(Stream<String> lines) {
        slashes = slashOrder(lines);
    }

    static boolean isDate(String cell) {
        return DATE.matcher(cell).matches() && cell.contains(":");
    }

    /** A refusal's message continues a sentence that starts with the cell. */
    Instant parse(String cell) {
        Matcher parts = DATE.matcher(cell);
        try {
            if (!parts.matches()) throw new DateTimeException("no date");
            DateTimeFormatter days = SLASHES.matcher(cell).lookingAt() ? slashes : UNMISTAKABLE;
            if (days == null) {
                throw new IllegalArgumentException(
                        "may have the day or the month first; write it like 2025-01-31 09:30");
            }
            var parsed = DateTimeFormatter.ISO_DATE_TIME.parseBest(
                    LocalDate.parse(parts.group(1), days) + "T" + isoTime(parts.group(2)),
                    OffsetDateTime::from,
                    LocalDateTime::from);
            return parsed instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : Instant.from(parsed);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("is not a date and time; write it like 2025-01-31 09:30:00.25", e);
        }
    }

    private static String isoTime(String time) {
        Matcher halfDay = HALF_DAY.matcher(time);
        if (halfDay.matches())
            return LocalTime.parse(halfDay.group(1) + halfDay.group(2), CLOCK).toString();
        return (time.charAt(1) == ':' ? "0" : "") + time.replace(',', '.');
    }

    private static @Nullable DateTimeFormatter slashOrder(Stream<String> lines) {
        String firstDay = null;
        boolean oneDay = true;
        for (Iterator<String> each = lines.filter(line -> line.contains("/")).iterator(); each.hasNext(); ) {
            for (Matcher date = SLASHES.matcher(each.next()); date.find(); ) {
                if (Integer.parseInt(date.group(1)) > MONTHS) return DAY_FIRST;
                if (Integer.parseInt(date.group(2)) > MONTHS) return MONTH_FIRST;
                if (firstDay == null) firstDay = date.group();
                oneDay &= firstDay.equals(date.group());
            }
        }
        return oneDay ? DAY_FIRST : null; // Only the gaps count, and within a day both readings give the same.
    }

    private static DateTimeFormatter formatter(String pattern) {
        return new DateTimeFormatterBuilder()
                .parseCaseInsensitive()
                .appendPattern(pattern)
                .toFormatter(Locale.US)
                .withResolverStyle(ResolverStyle.STRICT);
    }
}
