package dev.sieve.policy.internal.find;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.sieve.policy.internal.text.Text;
import java.util.ArrayDeque;
import java.util.Deque;

/** Runs a user's pattern over each line. RE2/J never backtracks, so one search takes linear time. */
public final class Patterns implements Finder {
    private static final int MAX_CHARS = 1000;
    private static final int MAX_EXPANDED_CHARS = 10_000;
    /** A search starts afresh after each match, which could be quadratic. A line that costs more than this is secret. */
    private static final int READS_PER_CHAR = 64;

    private static final Pattern REPEAT = Pattern.compile("\\{(\\d{1,4})(?:,(\\d{1,4})?)?\\}");

    private final Pattern pattern;
    private final String rule;

    /** Throws IllegalArgumentException, with the cause, if the pattern cannot be used. */
    public Patterns(String source, String rule) {
        this.rule = rule;
        if (source.isEmpty() || source.length() > MAX_CHARS)
            throw new IllegalArgumentException("it must have 1 to " + MAX_CHARS + " characters");
        if (expandedLength(source) > MAX_EXPANDED_CHARS)
            throw new IllegalArgumentException("its nested repeat counts make it too large; use + or *");
        if (source.contains("\n")
                || source.replace("\\\\", "").replaceAll("\\[[^]]*]", "").contains("\\n")) {
            throw new IllegalArgumentException("it holds a line break, and a pattern is matched within one line");
        }
        if (source.chars().anyMatch(c -> c < ' ' && c != '\t')) {
            throw new IllegalArgumentException(
                    "it holds a control character; put it in single quotes, so that \\b stays as it is");
        }
        try {
            pattern = Pattern.compile(source);
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException(
                    e.getDescription() + " (the syntax is RE2's, without look-around or back-references)", e);
        }
    }

    @Override
    public void find(Text text, Sink sink) {
        for (int start = text.afterMark(), end; start < text.to; start = end + 1) {
            end = text.lineEnd(start);
            if (end > start) findInLine(text, start, end, sink);
        }
    }

    private void findInLine(Text text, int start, int end, Sink sink) {
        Metered line = new Metered(text.string(start, end));
        Matcher matcher = pattern.matcher(line);
        int at = start;
        int chars = 0;
        while (matcher.find()) {
            if (line.reads > READS_PER_CHAR * (line.length() + 1L)) {
                sink.found(rule, start, end);
                return;
            }
            int from = at;
            while (chars < matcher.end()) {
                int decoded = text.decode(at);
                at += Text.length(decoded);
                chars += Character.charCount(Text.codePoint(decoded));
                if (chars <= matcher.start()) from = at;
            }
            if (at > from) sink.found(rule, from, at);
        }
    }

    /** Estimates the size with each counted repeat written out, which is what RE2/J would try to allocate. */
    private static long expandedLength(String source) {
        Deque<Long> outer = new ArrayDeque<>();
        long length = 0;
        long last = 0;
        for (int at = 0; at < source.length() && length <= MAX_EXPANDED_CHARS; at++) {
            char c = source.charAt(at);
            Matcher repeat = REPEAT.matcher(source.substring(at));
            if (c == '(') {
                outer.push(length);
            } else if (c == ')' && !outer.isEmpty()) {
                last = length - outer.pop();
            } else if (repeat.lookingAt()) {
                long times = Math.max(1, Long.parseLong(repeat.group(repeat.group(2) == null ? 1 : 2)));
                length += last * (times - 1);
                last *= times;
                at += repeat.end() - 1;
            } else {
                if (c == '\\') at++;
                length++;
                last = 1;
            }
        }
        return length;
    }

    private static final class Metered implements CharSequence {
        private final String text;
        long reads;

        Metered(String text) {
            this.text = text;
        }

        @Override
        public char charAt(int index) {
            reads++;
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
