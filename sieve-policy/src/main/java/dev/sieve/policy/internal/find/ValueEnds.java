package dev.sieve.policy.internal.find;

import static dev.sieve.policy.internal.find.Name.NAME;
import static dev.sieve.policy.internal.find.Name.NONE;

import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Text;

/** Finds where the value of a {@link Name} ends. */
final class ValueEnds {
    private static final int TAG = Ascii.ALNUM | Ascii.HIGH | Ascii.DASH | Ascii.DOT | Ascii.COLON;

    private static final int MIN_STAMP_BYTES = 8;
    private static final int STAMP_SLACK_BYTES = 4;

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
        if (name.isQuoted()
                && (text.is(start, Ascii.DIGIT)
                        || text.has(start, "null")
                        || text.has(start, "true")
                        || text.has(start, "false")
                        || text.has(start, "\"\","))) {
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
        int lineStart = text.lineStart(name.start());
        int column = name.start() - lineStart;
        // A logger may put a stamp before each line of a block, so that indentation starts in the name's column.
        boolean stamped = column >= MIN_STAMP_BYTES
                && text.skip(lineStart, Ascii.BLANK | Ascii.DASH | Ascii.QUOTE) < name.start();
        boolean goesOn = end == start
                || "|>[{\"'`".indexOf(first) >= 0
                || text.has(start, "\\n")
                || text.has(start, "\\r")
                || "\\([{+".indexOf(text.at(end - 1)) >= 0
                || text.skip(next, Ascii.BLANK) - next > column;
        return goesOn ? afterBlock(text, end, stamped ? column : NONE) : end;
    }

    /** Takes in the next line, and those after it that are indented as far, items of a list, or continued. */
    private static int afterBlock(Text text, int lineEnd, int stampBytes) {
        int line = text.skip(lineEnd, Ascii.NEWLINE);
        int indent = Math.max(1, text.skip(line, Ascii.BLANK) - line);
        int end;
        do {
            end = text.lineEnd(line);
            line = text.skip(end, Ascii.NEWLINE);
        } while (line < text.to
                && (text.skip(line, Ascii.BLANK) - line >= indent
                        || text.has(line, "- ")
                        || text.at(end - 1) == '\\'
                        || (stampBytes != NONE
                                && isIndentedAt(text.part(line, text.lineEnd(line)), line + stampBytes))));
        return end;
    }

    /** Stamps vary a little in width. */
    private static boolean isIndentedAt(Text line, int column) {
        Text near = line.part(column - STAMP_SLACK_BYTES, column + STAMP_SLACK_BYTES);
        return near.find(near.from, "  ") < near.to || near.find(near.from, "- ") < near.to;
    }

    /** Returns the end of a part of a multipart form, given an index in its headers. */
    static int ofFormPart(Text text, int header) {
        int line = text.afterNewline(text.lineEnd(header));
        while (line < text.to && !text.is(line, Ascii.NEWLINE)) line = text.afterNewline(text.lineEnd(line));
        // The value's own first line may start with two hyphens.
        return text.find(text.afterNewline(line), "\n--");
    }

    /** Returns the end of the lines that belong to the same entry as a label, going by their indentation. */
    static int ofEntry(Text text, int label, int from) {
        int column = label - text.part(label - Name.MAX_ENTRY_BYTES, label).lineStart(label);
        int end = text.lineEnd(from);
        while (column > 0 && end < text.to) {
            int line = text.afterNewline(end);
            if (text.skip(line, Ascii.BLANK | Ascii.QUOTE) - line < column) break;
            end = text.lineEnd(line);
        }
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

    /** Returns where the closing tag of the element with this name starts, or {@link Name#NONE}. */
    static int ofElement(Text text, Name name) {
        for (int at = text.find(name.end(), "</"); at < text.to; at = text.find(at + 1, "</")) {
            if (closes(text, at, name)) return at;
        }
        return NONE;
    }

    static boolean closes(Text text, int endTag, Name name) {
        int end = text.skip(Math.min(text.to, endTag + 2), TAG, Name.MAX_ENTRY_BYTES);
        int start = end - (name.end() - name.start());
        return endTag < text.to
                && (start == endTag + 2 || text.at(start - 1) == ':')
                && text.part(start, end).isSameAs(text.part(name.start(), name.end()));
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
