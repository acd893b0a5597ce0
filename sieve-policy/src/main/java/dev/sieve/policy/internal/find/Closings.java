package dev.sieve.policy.internal.find;

import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Text;

/** Finds where a value ends that has a closing mark of its own, and so need not be indented. */
final class Closings {
    private static final int TAG = Ascii.ALNUM | Ascii.HIGH | Ascii.DASH | Ascii.DOT | Ascii.COLON;

    private Closings() {}

    /** Returns the end of a string, a here-document or a bracket, or the text's if it stays open, or else its start. */
    static int ofValue(Text text, int start) {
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
