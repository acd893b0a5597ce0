package dev.sieve.internal.text;

import java.util.Iterator;
import java.util.OptionalInt;

/** Limits the lines of a YAML file, since SnakeYAML takes quadratic time over a long word or comment. */
public final class YamlLines {
    public static final String TOO_LONG = "the line is over 256 KiB; break it up";

    private static final int MAX_CHARS = 256 << 10;

    private YamlLines() {}

    /** Returns the number of the first line that is too long. */
    public static OptionalInt firstTooLong(String text) {
        Iterator<String> lines = text.lines().iterator();
        for (int number = 1; lines.hasNext(); number++) {
            if (lines.next().length() > MAX_CHARS) return OptionalInt.of(number);
        }
        return OptionalInt.empty();
    }
}
