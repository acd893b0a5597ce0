package dev.sieve.policy.internal.find;

import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Limits;
import dev.sieve.policy.internal.text.Text;
import java.util.List;
import java.util.stream.Stream;

/** Finds the value that is given to a name such as {@code password}, in the usual syntaxes. */
final class Passwords implements Finder {
    private static final String RULE = Detector.PASSWORD.rule();
    private static final int NAME = Ascii.ALNUM | Ascii.DASH | Ascii.DOT;
    private static final int MAX_NAME_BYTES = 64;

    /** These count anywhere in a name. */
    private static final List<String> STEMS = List.of(
            "passw",
            "passphrase",
            "passcode",
            "pwd",
            "secret",
            "token",
            "credential",
            "authorization",
            "cookie",
            "signature",
            "apikey",
            "accesskey",
            "privatekey",
            "accountkey",
            "sessionid",
            "kennwort");
    /** These count only as a word of their own in a name, as in {@code db_pass} and {@code apiKey}. */
    private static final List<String> WORDS = List.of("pass", "pw", "key", "auth", "pin", "sig", "session", "bearer");

    private static final boolean[] OPENINGS = new boolean[1 << 10];

    static {
        Stream.concat(STEMS.stream(), WORDS.stream())
                .forEach(word -> OPENINGS[opening(word.charAt(0), word.charAt(1))] = true);
    }

    @Override
    public void find(Text text, Sink sink) {
        for (int at = text.from; at < text.to - 1; at++) {
            if (!OPENINGS[opening(text.bytes[at], text.bytes[at + 1])] || !isSecretName(text, at)) continue;
            int end = text.skip(at, NAME, MAX_NAME_BYTES);
            at = Math.max(at, value(text, text.skipBack(at, NAME, MAX_NAME_BYTES), end, sink) - 1);
        }
    }

    private static int opening(int first, int second) {
        return ((first & 0x1f) << 5) | (second & 0x1f);
    }

    private static boolean isSecretName(Text text, int at) {
        for (String stem : STEMS) {
            if (text.has(at, stem)) return true;
        }
        if (text.is(at - 1, text.is(at, Ascii.UPPER) ? Ascii.UPPER : Ascii.LETTER)) return false;
        for (String word : WORDS) {
            if (text.has(at, word) && !text.is(at + word.length(), Ascii.LOWER)) return true;
        }
        return false;
    }

    /** Marks the value of a name, if it has one, and returns where to search on. */
    private static int value(Text text, int name, int nameEnd, Sink sink) {
        int at = nameEnd;
        while (at - nameEnd < 4 && (text.is(at, Ascii.QUOTE) || text.at(at) == '\\' || text.at(at) == ']')) at++;
        boolean quotedName = at > nameEnd;
        int sign = text.skip(at, quotedName ? Ascii.SPACE : Ascii.BLANK, MAX_NAME_BYTES);
        // As in <add key="password" value="x"/> and {"name": "password", "value": "x"}.
        int word = text.skip(text.at(sign) == ',' ? sign + 1 : sign, Ascii.SPACE | Ascii.QUOTE, MAX_NAME_BYTES);
        if (text.has(word, "value")) sign = text.skip(word + "value".length(), Ascii.QUOTE | Ascii.BLANK, 4);
        Text rest = text.part(name - 1, sign + Limits.VALUE_BYTES);
        int start;
        if (text.at(sign) == '=' || text.at(sign) == ':') {
            start = text.at(sign + 1) == '>' || text.at(sign + 1) == '=' ? sign + 2 : sign + 1;
        } else if (opensElement(text, name)) {
            // Its attributes may hold the value too.
            start = text.at(nameEnd) == '>' ? nameEnd + 1 : nameEnd;
            int close = rest.find(start, "</");
            int end = Math.min(close, Math.max(text.part(start, close).lineEnd(start), start + Limits.REACH_BYTES / 2));
            report(sink, start, end);
            return end == close ? end : Math.max(start, end - MAX_NAME_BYTES);
        } else if (text.has(sign, "is ") || text.has(sign, "is:") || text.has(sign, "was ")) {
            start = text.skip(sign, Ascii.LETTER | Ascii.COLON, 4);
        } else if (sign > at && (text.at(name) == '-' || text.has(name, "bearer") || isSetting(text, name, sign))) {
            start = sign;
        } else return name;
        start = text.skip(start, quotedName ? Ascii.SPACE : Ascii.BLANK, MAX_NAME_BYTES);
        int end = valueEnd(rest, name, start, quotedName);
        report(sink, start, end);
        // A quoted value may itself end in a name whose value follows.
        return text.is(start, Ascii.QUOTE) ? Math.max(start, end - MAX_NAME_BYTES) : end;
    }

    private static boolean opensElement(Text text, int name) {
        return text.at(text.skipBack(name, NAME | Ascii.COLON, MAX_NAME_BYTES) - 1) == '<';
    }

    /** Knows {@code password x} as the last words of a line, as in .netrc. */
    private static boolean isSetting(Text text, int name, int value) {
        if (!text.has(name, "password ") && !text.has(name, "password\t")) return false;
        int end = value;
        while (end - value < MAX_NAME_BYTES && text.at(end) > ' ') end++;
        return end == text.to || text.is(end, Ascii.NEWLINE);
    }

    private static int valueEnd(Text text, int name, int start, boolean quotedName) {
        int first = text.at(start);
        if (text.is(start, Ascii.QUOTE) && text.at(start + 1) != first) {
            int close = start + 1;
            while (close < text.to && text.at(close) != first && !text.is(close, Ascii.NEWLINE))
                close += text.at(close) == '\\' ? 2 : 1;
            if (text.at(close) == first && text.at(close + 1) != first) return close + 1;
        }
        if (quotedName && (text.is(start, Ascii.DIGIT) || text.has(start, "null") || text.has(start, "\"\","))) {
            int end = text.skip(start, NAME | Ascii.QUOTE);
            if (text.at(end) == ',' || text.at(end) == '}') return end;
        }
        if (text.at(name - 1) == '?' || text.at(name - 1) == '&') {
            int end = start;
            while (text.at(end) > ' ' && text.at(end) != '&') end++;
            return end;
        }
        // A password may hold spaces, so only the line's end is sure to be its end.
        int end = text.lineEnd(start);
        return end == start || "|>[{\"'`".indexOf(first) >= 0 ? afterBlock(text, start, end) : end;
    }

    /** Takes in the next line, and those after it that are indented as far. */
    private static int afterBlock(Text text, int start, int lineEnd) {
        Text near = text.part(start, lineEnd + Limits.REACH_BYTES / 2);
        int line = near.skip(lineEnd, Ascii.NEWLINE);
        int indent = Math.max(1, near.skip(line, Ascii.BLANK) - line);
        int end;
        do {
            end = near.lineEnd(line);
            line = near.skip(end, Ascii.NEWLINE);
        } while (near.skip(line, Ascii.BLANK) - line >= indent);
        return end;
    }

    private static void report(Sink sink, int start, int end) {
        if (end > start) sink.found(RULE, start, end);
    }
}
