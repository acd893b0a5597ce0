package dev.sieve.sim;

import java.io.Reader;

/** Empties the lines that Sieve wrote to standard error, which a service's log often holds among its events. */
final class WithoutNotes extends SiftingReader {
    private static final String OPENING = "sieve: ";

    /** How much of the opening this line has matched, or -1 once it has not. */
    private int matched;

    WithoutNotes(Reader source) {
        super(source);
    }

    /** No line of JSON starts with an s, so the letter at which one departs from the opening is still a fault. */
    @Override
    boolean keeps(char c) {
        if (c == '\n' || c == '\r') {
            matched = 0;
            return true;
        }
        if (matched >= 0 && matched < OPENING.length()) matched = c == OPENING.charAt(matched) ? matched + 1 : -1;
        return matched < 0;
    }
}
