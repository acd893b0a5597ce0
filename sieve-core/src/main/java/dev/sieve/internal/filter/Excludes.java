package dev.sieve.internal.filter;

import dev.sieve.internal.text.Printable;
import dev.sieve.internal.text.RawText;
import java.util.ArrayList;
import java.util.List;

/**
 * A list of {@code --exclude} patterns with rsync's meaning: the first that matches decides, one that starts with
 * {@code "+ "} keeps what it matches, and {@code "!"} forgets those before it. Immutable.
 *
 * <p>The one difference is that a malformed pattern is an error. In rsync it matches nothing, and the files that it
 * was meant to hold back are sent.
 */
public final class Excludes {
    public static final int MAX_PATTERNS = 4096;
    public static final int MAX_PATTERN_CHARS = 512;

    private final List<String> patterns;
    private final List<Rule> rules;

    private Excludes(List<String> patterns, List<Rule> rules) {
        this.patterns = patterns;
        this.rules = rules;
    }

    /** Compiles the patterns, or throws an {@link IllegalArgumentException} with a message fit to print. */
    public static Excludes of(List<String> patterns) {
        if (patterns.size() > MAX_PATTERNS) {
            throw new IllegalArgumentException(
                    patterns.size() + " exclude patterns are too many; give at most " + MAX_PATTERNS);
        }
        List<Rule> rules = new ArrayList<>();
        for (String pattern : patterns) {
            if (pattern.equals("!")) rules.clear();
            else if (!pattern.isEmpty()) rules.add(compile(pattern));
        }
        return new Excludes(List.copyOf(patterns), rules);
    }

    public List<String> patterns() {
        return patterns;
    }

    /**
     * Says whether this entry is excluded, in time proportional to the patterns' length times the name's. Its parents
     * are not looked at: a walk must not enter an excluded folder.
     *
     * @param name a relative path with {@code /} between its parts
     */
    public boolean matches(String name, boolean folder) {
        if (rules.isEmpty() || name.isEmpty()) return false;
        byte[] bytes = RawText.encode(name);
        for (Rule rule : rules) {
            if (rule.matches(bytes, folder)) return rule.excludes();
        }
        return false;
    }

    private static Rule compile(String pattern) {
        if (pattern.length() > MAX_PATTERN_CHARS) {
            throw new IllegalArgumentException(
                    "an exclude pattern has " + pattern.length() + " characters; use at most " + MAX_PATTERN_CHARS);
        }
        try {
            return new Rule(pattern);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    Printable.of("the exclude pattern '" + pattern + "' " + e.getMessage()), e);
        }
    }
}
