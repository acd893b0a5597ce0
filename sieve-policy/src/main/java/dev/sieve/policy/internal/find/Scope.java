package dev.sieve.policy.internal.find;

import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Text;
import java.util.Locale;
import java.util.Set;

/** How much a keyword takes with it. Where an end is unsure it is no end, so a scope errs on the wide side. */
public enum Scope {
    WORD,
    SENTENCE,
    LINE,
    PARAGRAPH,
    PAGE,
    CHAPTER,
    DOCUMENT;

    private static final int MAX_LOOK_BYTES = 80;
    private static final int LONGEST_ABBREVIATION = 4;
    private static final Set<String> ABBREVIATIONS =
            Set.of("etc", "vs", "cf", "approx", "messrs", "incl", "al", "ca", "no", "bzw");

    private final String word = name().toLowerCase(Locale.ROOT);
    private final String rule = "keyword:" + word;

    /** Returns its name in a policy. */
    public String word() {
        return word;
    }

    String rule() {
        return rule;
    }

    /** Returns the index of the next byte that parts two scopes and belongs to neither, or else {@code to}. */
    int nextBreak(Text text, int at, int to) {
        Text body = text.part(at, to);
        if (this == DOCUMENT) return to;
        if (this == PAGE) return body.find(at, '\f');
        if (this == SENTENCE) {
            while (at < to && !(text.is(at, Ascii.SPACE) && (endsSentence(text, at) || endsParagraph(text, at)))) at++;
            return at;
        }
        at = body.lineEnd(at);
        while (at < to && this != LINE && !(this == PARAGRAPH ? endsParagraph(text, at) : endsChapter(text, at)))
            at = body.lineEnd(at + 1);
        return at;
    }

    private static boolean endsParagraph(Text text, int at) {
        return text.is(at, Ascii.NEWLINE)
                && text.is(text.skip(text.afterNewline(at), Ascii.BLANK, MAX_LOOK_BYTES), Ascii.NEWLINE);
    }

    /** Knows a first-level Markdown heading, and "Chapter" with a number after an empty line. */
    private static boolean endsChapter(Text text, int at) {
        int line = text.afterNewline(at);
        if (text.has(line, "# ")) return true;
        if (!endsParagraph(text, at)) return false;
        line = text.skip(line, Ascii.SPACE, MAX_LOOK_BYTES);
        int number = line + "chapter ".length();
        return text.at(line) == 'C' && text.has(line, "chapter ") && text.is(number, Ascii.DIGIT | Ascii.UPPER);
    }

    private static boolean endsSentence(Text text, int space) {
        int stop = text.is(space - 1, Ascii.QUOTE) || text.at(space - 1) == ')' ? space - 2 : space - 1;
        int mark = text.at(stop);
        if (mark != '.' && mark != '!' && mark != '?') return false;
        int next = text.skip(space, Ascii.SPACE | Ascii.QUOTE, MAX_LOOK_BYTES);
        if (!Character.isUpperCase(Text.codePoint(text.decode(next)))) return false;
        if (mark != '.') return true;
        int word = text.skipBack(stop, Ascii.ALNUM | Ascii.HIGH, MAX_LOOK_BYTES);
        boolean titleOrDay =
                stop - word <= (text.is(word, Ascii.UPPER) ? LONGEST_ABBREVIATION : text.is(word, Ascii.DIGIT) ? 2 : 1);
        return !titleOrDay && !ABBREVIATIONS.contains(text.string(word, stop).toLowerCase(Locale.ROOT));
    }
}
