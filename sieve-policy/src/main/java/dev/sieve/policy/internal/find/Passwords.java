package dev.sieve.policy.internal.find;

import dev.sieve.policy.internal.find.SecretNames.Stem;
import dev.sieve.policy.internal.find.SecretNames.Strength;
import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Limits;
import dev.sieve.policy.internal.text.Text;

/** Finds the value that is given to a name such as {@code password}, in the usual syntaxes. */
final class Passwords implements Finder {
    private static final String RULE = Detector.PASSWORD.rule();
    private static final int NAME = Ascii.ALNUM | Ascii.HIGH | Ascii.DASH | Ascii.DOT;
    private static final int MAX_NAME_BYTES = 64;
    private static final int MAX_BLOCK_BYTES = Limits.REACH_BYTES / 2;
    private static final int MAX_ENTRY_BYTES = 256;
    private static final int NONE = -1;

    /** A name, whose closing quotes, brackets or stars reach to {@code closed}. */
    private record Name(int start, int end, int closed, Stem stem) {
        boolean isQuoted() {
            return closed > end;
        }

        /** What may stand around the sign after it. */
        int gap() {
            return isQuoted() ? Ascii.SPACE : Ascii.BLANK;
        }

        boolean isAtLeast(Strength strength) {
            return stem.strength().compareTo(strength) >= 0;
        }
    }

    @Override
    public void find(Text text, Sink sink) {
        for (int at = SecretNames.nextOpening(text, text.from);
                at < text.to;
                at = SecretNames.nextOpening(text, at + 1)) {
            Stem stem = SecretNames.at(text, at);
            if (stem == null) continue;
            int end = text.skip(at + stem.word().length(), NAME, MAX_NAME_BYTES);
            if (text.has(end - 1, "->")) end--;
            int closed = end;
            while (closed - end < 4 && "\"'`\\]*".indexOf(text.at(closed)) >= 0) closed++;
            Name name = new Name(text.skipBack(at, NAME, MAX_NAME_BYTES), end, closed, stem);
            at = Math.max(at, markValue(text, name, sink) - 1);
        }
    }

    /** Marks the value of a name, if it has one, and returns where to search on. */
    private static int markValue(Text text, Name name, Sink sink) {
        int sign = text.skip(name.closed(), name.gap(), MAX_NAME_BYTES);
        Text rest = text.part(name.start() - MAX_NAME_BYTES, sign + Limits.VALUE_BYTES);
        int start = afterSign(text, afterRemark(text, sign));
        if (start != NONE) return markFrom(rest, name, start, sink);
        if (text.at(text.skipBack(name.start(), NAME | Ascii.COLON, MAX_NAME_BYTES) - 1) == '<')
            return markElement(rest, name, sink);
        markEntry(text, name, sink);
        // The label may belong to something else, so the search goes on before it.
        int labelled = afterValueLabel(text, name);
        if (labelled != NONE) markFrom(rest, name, labelled, sink);
        if (afterLabel(text, sign) == NONE) start = afterPhrase(text, name, sign);
        return start == NONE ? name.start() : markFrom(rest, name, start, sink);
    }

    private static int markFrom(Text text, Name name, int from, Sink sink) {
        int start = text.skip(from, name.gap(), MAX_NAME_BYTES);
        int end = valueEnd(text, name, start);
        boolean endsLine = text.is(end, Ascii.NEWLINE);
        int closing = endsLine ? Closings.ofValue(text.part(start, start + MAX_BLOCK_BYTES), start) : end;
        report(sink, start, Math.max(end, closing));
        // A value may itself end in a name whose value follows.
        return Math.max(start, end - MAX_NAME_BYTES);
    }

    /** Passes over what stands before the sign in {@code password[0] = x} and {@code API key (live): x}. */
    private static int afterRemark(Text text, int at) {
        if (text.at(at) != '[' && text.at(at) != '(') return at;
        int close = text.skip(at + 1, NAME | Ascii.BLANK, MAX_NAME_BYTES);
        return text.at(close) == ']' || text.at(close) == ')' ? text.skip(close + 1, Ascii.BLANK, MAX_NAME_BYTES) : at;
    }

    private static int afterSign(Text text, int sign) {
        if (text.has(sign, "->") || text.has(sign, "<-") || text.has(sign, "?=") || text.has(sign, "+="))
            return sign + 2;
        if (text.at(sign) != '=' && text.at(sign) != ':') return NONE;
        return text.at(sign + 1) == '>' || text.at(sign + 1) == '=' ? sign + 2 : sign + 1;
    }

    /** Takes the attributes too, since they may hold the value. */
    private static int markElement(Text text, Name name, Sink sink) {
        int start = text.at(name.end()) == '>' ? name.end() + 1 : name.end();
        int close = text.find(start, "</");
        int end = Math.min(close, Math.max(text.part(start, close).lineEnd(start), start + MAX_BLOCK_BYTES));
        Text near = text.part(name.start(), start + MAX_BLOCK_BYTES);
        report(sink, start, Math.max(end, Closings.ofElement(near, name.start(), name.end())));
        return Math.max(start, end - MAX_NAME_BYTES);
    }

    /** Knows what comes before a name once keys are sorted: a {@code value}, and the data of a Kubernetes Secret. */
    private static void markEntry(Text text, Name name, Sink sink) {
        int sign = text.skipBack(name.start(), Ascii.QUOTE | Ascii.BLANK, 4) - 1;
        if (text.at(sign) != ':' && text.at(sign) != '=') return;
        int labelEnd = text.skipBack(sign, Ascii.QUOTE | Ascii.BLANK, 4);
        if (text.has(labelEnd - 4, "kind") && text.has(name.end() - 6, "secret")) markManifest(text, sign, sink);
        if (!text.has(labelEnd - 4, "name") && !text.has(labelEnd - 3, "key")) return;
        int label = text.skipBack(labelEnd, NAME, MAX_NAME_BYTES);
        int opening = text.skipBack(label, Ascii.QUOTE | Ascii.SPACE, MAX_NAME_BYTES) - 1;
        if (text.at(opening) == '{' || text.has(opening - 1, " -") || text.has(opening - 1, "\n-")) return;
        for (int at = label; at > label - MAX_ENTRY_BYTES && !text.has(at, "/>"); at--) {
            int start = afterLabel(text, at);
            if (start == NONE) continue;
            report(sink, start, label);
            return;
        }
    }

    private static void markManifest(Text text, int kind, Sink sink) {
        Text near = text.part(kind - MAX_BLOCK_BYTES, kind + MAX_BLOCK_BYTES);
        int start = kind;
        while (start > near.from && !near.has(start, "\n---")) start--;
        report(sink, start, near.find(kind, "\n---"));
    }

    /** Knows {@code <add key="password" value="x"/>} and {@code {"name": "password", "type": 1, "value": "x"}}. */
    private static int afterValueLabel(Text text, Name name) {
        int stop = name.closed() + 2 * MAX_NAME_BYTES;
        for (int at = name.closed(); at < stop && text.at(at) != '}' && !text.has(at, "/>"); at++) {
            int start = afterLabel(text, at);
            if (start != NONE) return start;
        }
        return NONE;
    }

    private static int afterLabel(Text text, int at) {
        if (!text.has(at, "value")) return NONE;
        int sign = text.skip(at + "value".length(), Ascii.QUOTE | Ascii.BLANK, MAX_NAME_BYTES);
        return text.at(sign) == '>' ? sign + 1 : afterSign(text, sign);
    }

    /** Knows the ways to give a value without a sign: in a sentence, a call, a command, a table or a form. */
    private static int afterPhrase(Text text, Name name, int next) {
        int b = text.at(next);
        if (text.has(next, "is ") || text.has(next, "is:") || text.has(next, "was "))
            return text.skip(next, Ascii.LETTER | Ascii.COLON, 4);
        boolean spaced = next > name.closed();
        boolean option = text.at(name.start()) == '-';
        if (option && text.is(next, Ascii.NEWLINE)) {
            int item = text.skip(next, Ascii.SPACE, MAX_NAME_BYTES);
            if (text.has(item, "- ")) return item + 1;
        }
        if (spaced && (option || text.has(name.start(), "bearer"))) return next;
        if (!name.isAtLeast(Strength.FAIR)
                && text.at(name.end() - name.stem().word().length() - 1) != '_') return NONE;
        int values = b == ',' || b == ')' ? afterColumns(text, next) : NONE;
        if (values != NONE) return values;
        if ((b == '(' || (b == ',' && isItem(text, name))) && opensString(text, next + 1)) return next + 1;
        if (isField(text, name)) return name.end() + 1;
        if (b == '|' || (b == '>' && name.isQuoted()) || text.has(next, "- ")) return next + 1;
        if (spaced && (text.is(next, Ascii.QUOTE) || isSetting(text, name, next))) return next;
        if (text.is(next, Ascii.NEWLINE) && isLabel(text, name)) return text.skip(next, Ascii.SPACE, MAX_NAME_BYTES);
        if (!spaced) return NONE;
        if (name.stem().word().equals("identified by") && text.is(name.end() - 1, Ascii.UPPER)) return next;
        return name.isAtLeast(Strength.STRONG) || text.has(next, "for ") ? afterPrompt(text, next) : NONE;
    }

    /** Knows {@code INSERT INTO t (name, password) VALUES (...)}, and takes all the values. */
    private static int afterColumns(Text text, int from) {
        int close = text.part(from, from + MAX_ENTRY_BYTES).find(from, ')');
        int word = text.skip(close + 1, Ascii.SPACE, MAX_NAME_BYTES);
        return text.at(close) == ')' && text.has(word, "values") ? word + "values".length() : NONE;
    }

    /** Says whether a name is a string in a list or a call, and not the value of a key. */
    private static boolean isItem(Text text, Name name) {
        return name.isQuoted() && text.at(text.skipBack(name.start(), Ascii.QUOTE | Ascii.BLANK, 4) - 1) != ':';
    }

    /** A letter may stand before the quote, as in {@code b'x'}. */
    private static boolean opensString(Text text, int at) {
        return text.is(text.skip(text.skip(at, Ascii.SPACE, MAX_NAME_BYTES), Ascii.LETTER, 1), Ascii.QUOTE);
    }

    /** Knows a row of a table of settings, such as {@code db_password,x}. */
    private static boolean isField(Text text, Name name) {
        int delimiter = text.at(name.end());
        if ((delimiter != ',' && delimiter != ';' && delimiter != '\t') || text.at(name.end() + 1) <= ' ') return false;
        return name.start() == text.from || text.at(name.start() - 1) == delimiter || isLabel(text, name);
    }

    /** Knows {@code DB_TOKEN x} and {@code password x} as the last words of a line, or before a .netrc's next entry. */
    private static boolean isSetting(Text text, Name name, int value) {
        if (!name.isAtLeast(Strength.STRONG) && text.skip(name.start(), Ascii.LETTER | Ascii.DOT) >= name.end())
            return false;
        int end = value;
        while (end - value < MAX_NAME_BYTES && text.at(end) > ' ') end++;
        int next = text.skip(end, Ascii.BLANK, MAX_NAME_BYTES);
        return next == text.to
                || text.is(next, Ascii.NEWLINE)
                || text.has(next, "login ")
                || text.has(next, "machine ");
    }

    /** A name alone on its line heads its value, as a cell or an XML element does once the markup is gone. */
    private static boolean isLabel(Text text, Name name) {
        int before = text.skipBack(name.start(), Ascii.BLANK, MAX_NAME_BYTES);
        return before == text.from || text.is(before - 1, Ascii.NEWLINE);
    }

    /** Knows {@code Password for ann: x}, and SQL's {@code PASSWORD FOR ann = 'x'}, {@code BY 'x'} and {@code E'x'}. */
    private static int afterPrompt(Text text, int from) {
        if (opensString(text, from)) return from;
        if ((text.has(from, "by ") || text.has(from, "as ") || text.has(from, "to ")) && opensString(text, from + 3))
            return from;
        Text near = text.part(from, from + MAX_NAME_BYTES);
        int sign = Math.min(near.find(from, ": "), near.find(from, "= "));
        return sign < near.lineEnd(from) ? sign + 1 : NONE;
    }

    private static int valueEnd(Text text, Name name, int start) {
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

    private static void report(Sink sink, int start, int end) {
        if (end > start) sink.found(RULE, start, end);
    }
}
