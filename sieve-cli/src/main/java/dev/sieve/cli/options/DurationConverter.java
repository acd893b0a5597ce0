package dev.sieve.cli.options;

import dev.sieve.internal.text.Printable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads durations such as {@code 778.25ms} or {@code 2h}, from 0 to 36,500 days. A bare number is seconds. */
public final class DurationConverter implements ITypeConverter<Duration> {
    /** Short enough that {@link Duration#toNanos} cannot overflow, even for the sum of two. */
    private static final Duration MAX = Duration.ofDays(36_500);

    private static final Pattern DURATION =
            Pattern.compile("([+-]?(?:\\d{1,40}(?:\\.\\d{0,40})?|\\.\\d{1,40})(?:e[+-]?\\d{1,3})?) ?(ms|s|m|h|d|)");

    @Override
    public Duration convert(String text) {
        Matcher parts = DURATION.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw refusal(text, "is not a duration; give a number with ms, s, m, h or d, such as 1.5s");
        }
        BigDecimal nanos = new BigDecimal(parts.group(1))
                .multiply(BigDecimal.valueOf(unit(parts.group(2)).toNanos(1)));
        if (nanos.signum() < 0) throw refusal(text, "is negative; give a duration of 0 or more");
        if (nanos.compareTo(BigDecimal.valueOf(MAX.toNanos())) > 0) {
            throw refusal(text, "is too long; give at most " + MAX.toDays() + "d");
        }
        // Upwards, so that a tiny duration does not become 0, which often means "no limit".
        return Duration.ofNanos(nanos.setScale(0, RoundingMode.CEILING).longValueExact());
    }

    private static TimeUnit unit(String suffix) {
        return switch (suffix) {
            case "ms" -> TimeUnit.MILLISECONDS;
            case "m" -> TimeUnit.MINUTES;
            case "h" -> TimeUnit.HOURS;
            case "d" -> TimeUnit.DAYS;
            default -> TimeUnit.SECONDS;
        };
    }

    private static TypeConversionException refusal(String text, String problem) {
        return new TypeConversionException("'" + Printable.of(text) + "' " + problem);
    }
}
