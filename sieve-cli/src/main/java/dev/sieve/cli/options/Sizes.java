package dev.sieve.cli.options;

import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads sizes such as 500K or 1.5GiB. The units are powers of 1024, as in rsync. */
public final class Sizes {
    private static final String UNITS = "bkmgt";
    private static final Pattern FORM = Pattern.compile("(\\d{1,15}(?:\\.\\d{1,9})?) ?(?:([kmgt])i?b?|(b))?");

    private Sizes() {}

    /** Returns the bytes, or nothing if the text is no size. A bare number has the unit {@code b} or {@code k}. */
    public static OptionalLong parse(String text, char bareUnit) {
        Matcher parts = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!parts.matches()) return OptionalLong.empty();
        char unit = parts.group(2) != null ? parts.group(2).charAt(0) : parts.group(3) != null ? 'b' : bareUnit;
        double bytes = Math.scalb(Double.parseDouble(parts.group(1)), 10 * UNITS.indexOf(unit));
        return OptionalLong.of((long) Math.min(1e18, Math.ceil(bytes)));
    }
}
