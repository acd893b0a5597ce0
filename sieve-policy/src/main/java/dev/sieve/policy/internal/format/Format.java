package dev.sieve.policy.internal.format;

import dev.sieve.internal.mark.Shape;
import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Text;
import java.util.Locale;
import java.util.regex.Pattern;

/** What a text is, going by its name and its start. */
public enum Format {
    CSV,
    JSON,
    XML,
    PLAIN;

    /** A bracket opens an array, unless what follows is the time or the level that opens a line of a log. */
    private static final Pattern OPENS_JSON =
            Pattern.compile("\\s*(\\{|\\[(?!\\d+[-/:]|\\s*[\\d.]+] *\\S|(?!true|false|null)[A-Za-z]))");

    private static final Pattern OPENS_XML = Pattern.compile("\\s*<[?!\\p{L}_]");
    private static final int OPENING_BYTES = 1024;

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    static Format ofName(String name) {
        return valueOf(Shape.Format.ofName(name).name());
    }

    /** Returns what the text from this index on opens as: JSON, XML or neither. */
    public static Format ofOpening(Text text, int at) {
        int start = text.skip(at, Ascii.SPACE);
        String opening = text.string(start, Math.min(text.to, start + OPENING_BYTES));
        return OPENS_JSON.matcher(opening).lookingAt()
                ? JSON
                : OPENS_XML.matcher(opening).lookingAt() ? XML : PLAIN;
    }
}
