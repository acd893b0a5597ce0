package dev.sieve.policy.internal.find;

import static dev.sieve.policy.internal.find.Name.MAX_BLOCK_BYTES;
import static dev.sieve.policy.internal.find.Name.MAX_NAME_BYTES;
import static dev.sieve.policy.internal.find.Name.NAME;

import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Text;

/** Finds where the value of a {@link Name} ends. */
final class ValueEnds {
    private static final int TAG = Ascii.ALNUM | Ascii.HIGH | Ascii.DASH | Ascii.DOT | Ascii.COLON;

    private ValueEnds() {}

    /** Returns where a value ends, going by its line and the indentation of the next. */
    static int byLayout(Text text, Name name, int start) {
        int first = text.at(start);
        if (text.is(start, Ascii.QUOTE) && text.at(start + 1) != first) {
            int close = start + 1;
            while (close < text.to && text.at(close) != first && !text.is(close, Ascii.NEWLINE))
                close += text.at(close) == '\\' ? 2 : 1;
            // A shell joins a quoted word to what touches it.
            boolean joined =
                    text.at(close + 1) == first || (!name.isQuoted() && text.is(close + 1, Ascii.QUOTE | Ascii.ALNUM));
            // A program adds strings up, and a plan of changes shows the new value after the old.
            int after = text.skip(close + 1, Ascii.BLANK, 1);
            joined |= text.at(after) == '+' || text.has(after, "->");
            if (text.at(close) == first && !joined) return close + 1;
        }
        if (name.isQuoted() && (text.is(start, Ascii.DIGIT) || text.has(start, "null") || text.has(start, "\"\","))) {
            int end = text.skip(start, NAME | Ascii.QUOTE);
            if (text.at(end) == ',' || text.at(end) == '}') return end;
        }
        if (text.at(name.start() - 1) == '?' || text.at(name.start() - 1) == '&') {
            int end = start;
            while (text.at(end) > ' ' && text.at(end) != '&') end++;
            return end;
        }
        // A password may hold spaces, so only the line's end is sure to be its end.
        int end = text.lineEnd(start);
        int next = text.afterNewline(end);
        int indent = text.skip(next, Ascii.BLANK, MAX_NAME_BYTES) - next;
        boolean goesOn = end == start
                || "|>[{\"'`".indexOf(first) >= 0
                || text.at(end - 1) == '\\'
                || indent > name.start() - text.lineStart(name.start());
        return goesOn ? afterBlock(text, start, end) : end;
    }

    /** Takes in the next line, and those after it that are indented as far, items of a list, or continued. */
    private static int afterBlock(Text text, int start, int lineEnd) {
        Text near = text.part(start, lineEnd + MAX_BLOCK_BYTES);
        int line = near.skip(lineEnd, Ascii.NEWLINE);
        int indent = Math.max(1, near.skip(line, Ascii.BLANK) - line);
        int end;
        do {
            end = near.lineEnd(line);
            line = near.skip(end, Ascii.NEWLINE);
        } while (line < near.to
                && (near.skip(line, Ascii.BLANK) - line >= indent || near.has(line, "- ") || near.at(end - 1) == '\\'));
        return end;
    }

    /** Returns the end of a string, a here-document or a bracket, or the text's if it stays open, or else its start. */
    static int byClosingMark(Text text, int start) {
        int first = text.at(start);
        if (text.has(start, "<<")) return ofHereDocument(text, start);
        if (first == '[' || first == '{' || first == '(') return ofBracket(text, start);
        if (!text.is(start, Ascii.QUOTE)) return start;
        if (text.at(start + 1) != first || text.at(start + 2) != first) return ofString(text, start);
        return text.find(start + 3, Character.toString(first).repeat(3));
    }

    /** Returns where the closing tag of the element with this name starts, or else where the name ends. */
    static int ofElement(Text text, int nameStart, int nameEnd) {
        Text name = text.part(nameStart, nameEnd);
        for (int at = text.find(nameEnd, "</"); at < text.to; at = text.find(at + 1, "</")) {
            int end = text.skip(at + 2, TAG);
            if (text.part(end - (nameEnd - nameStart), end).isSameAs(name)) return at;
        }
        return nameEnd;
    }

    private static int ofString(Text text, int start) {
        int at = start + 1;
        while (at < text.to && text.at(at) != text.at(start)) at += text.at(at) == '\\' ? 2 : 1;
        return Math.min(at + 1, text.to);
    }

    private static int ofBracket(Text text, int start) {
        int depth = 0;
        for (int at = start; at < text.to; ) {
            int b = text.at(at);
            if (b == '[' || b == '{' || b == '(') depth++;
            else if ((b == ']' || b == '}' || b == ')') && --depth == 0) return at + 1;
            at = b == '"' ? ofString(text, at) : at + 1;
        }
        return text.to;
    }

    private static int ofHereDocument(Text text, int start) {
        int word = text.skip(start + 2, Ascii.MAILBOX | Ascii.DASH | Ascii.QUOTE | Ascii.BLANK, 3);
        Text tag = text.part(word, text.skip(word, Ascii.ALNUM | Ascii.DASH));
        for (int at = text.lineEnd(start); at < text.to; at = text.lineEnd(at)) {
            at = text.skip(at, Ascii.SPACE);
            if (text.part(at, text.skip(at, Ascii.ALNUM | Ascii.DASH)).isSameAs(tag)) return at;
        }
        return text.to;
    }
}
