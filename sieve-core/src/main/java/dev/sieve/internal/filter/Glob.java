package dev.sieve.internal.filter;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sieve.internal.text.RawText;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Wildcards over bytes, as rsync has them. A server runs its clients' patterns, so this never backtracks: each step
 * passes once over the positions that the steps before it could reach.
 */
final class Glob {
    private static final BitSet ANY = range(0, 0xff);
    private static final BitSet NOT_SLASH = ranges("\0." + "0\377");

    /** Takes one of {@code bytes}, or any number of them if it {@code repeats}. */
    private record Step(BitSet bytes, boolean repeats) {}

    private final List<Step> steps;

    Glob(String pattern) {
        this.steps = new Parser(new String(RawText.encode(pattern), ISO_8859_1)).steps();
    }

    /**
     * Says whether the pattern covers {@code text} from one of the given starts to its end.
     *
     * @param reached the starts, one flag for each position and one for the end; it is overwritten
     */
    boolean matches(byte[] text, boolean[] reached) {
        int first = 0;
        for (Step step : steps) {
            while (first < reached.length && !reached[first]) first++;
            if (first == reached.length) return false;
            if (step.repeats) {
                for (int i = first; i < text.length; i++)
                    reached[i + 1] |= reached[i] && step.bytes.get(text[i] & 0xff);
            } else {
                for (int i = text.length - 1; i >= first; i--)
                    reached[i + 1] = reached[i] && step.bytes.get(text[i] & 0xff);
                reached[first] = false;
            }
        }
        return reached[text.length];
    }

    private static BitSet range(int low, int high) {
        BitSet bytes = new BitSet();
        if (low <= high) bytes.set(low, high + 1);
        return bytes;
    }

    /** Reads pairs of characters, each the first and last of a range. */
    private static BitSet ranges(String pairs) {
        BitSet bytes = new BitSet();
        for (int i = 0; i < pairs.length(); i += 2) bytes.or(range(pairs.charAt(i), pairs.charAt(i + 1)));
        return bytes;
    }

    /** Reads a pattern in which each character stands for one byte. */
    private static final class Parser {
        private static final int NONE = -1;

        private final String pattern;
        private int at;

        Parser(String pattern) {
            this.pattern = pattern;
        }

        List<Step> steps() {
            // In a pattern without wildcards, a backslash is an ordinary character.
            boolean wild = pattern.contains("*") || pattern.contains("?") || pattern.contains("[");
            List<Step> steps = new ArrayList<>();
            while (at < pattern.length()) {
                if (take("*")) steps.add(new Step(moreStars() ? ANY : NOT_SLASH, true));
                else if (take("?")) steps.add(new Step(NOT_SLASH, false));
                else if (take("[")) steps.add(new Step(bracket(), false));
                else {
                    int literal = wild ? escaped() : pattern.charAt(at++);
                    steps.add(new Step(range(literal, literal), false));
                }
            }
            return steps;
        }

        private boolean moreStars() {
            boolean more = false;
            while (take("*")) more = true;
            return more;
        }

        private BitSet bracket() {
            boolean negated = take("!") || take("^");
            BitSet bytes = new BitSet();
            int low = NONE;
            do {
                if (at == pattern.length())
                    throw new IllegalArgumentException("has a [ without a ]; write \\[ for the character");
                int close = pattern.indexOf(']', at);
                if (pattern.startsWith("[:", at) && close > at + 2 && pattern.charAt(close - 1) == ':') {
                    bytes.or(named(pattern.substring(at + 2, close - 1)));
                    at = close + 1;
                    low = NONE;
                } else if (low != NONE && close > at + 1 && take("-")) {
                    bytes.or(range(low, escaped()));
                    low = NONE;
                } else {
                    low = escaped();
                    bytes.set(low);
                }
            } while (!take("]"));
            if (negated) bytes.xor(ANY);
            bytes.clear('/');
            return bytes;
        }

        private int escaped() {
            if (take("\\") && at == pattern.length())
                throw new IllegalArgumentException("ends in a backslash; write \\\\ for the character");
            return pattern.charAt(at++);
        }

        private boolean take(String expected) {
            if (!pattern.startsWith(expected, at)) return false;
            at += expected.length();
            return true;
        }

        private static BitSet named(String name) {
            return ranges(
                    switch (name) {
                        case "alnum" -> "09AZaz";
                        case "alpha" -> "AZaz";
                        case "blank" -> "\t\t  ";
                        case "cntrl" -> "\0\37\177\177";
                        case "digit" -> "09";
                        case "graph" -> "!~";
                        case "lower" -> "az";
                        case "print" -> " ~";
                        case "punct" -> "!/:@[`{~";
                        case "space" -> "\t\r  ";
                        case "upper" -> "AZ";
                        case "xdigit" -> "09AFaf";
                        default ->
                            throw new IllegalArgumentException("names an unknown class; use one such as [:digit:]");
                    });
        }
    }
}
