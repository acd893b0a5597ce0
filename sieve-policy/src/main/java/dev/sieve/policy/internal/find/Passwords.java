package dev.sieve.policy.internal.find;

import static dev.sieve.policy.internal.find.Name.MAX_BLOCK_BYTES;
import static dev.sieve.policy.internal.find.Name.MAX_ENTRY_BYTES;
import static dev.sieve.policy.internal.find.Name.MAX_NAME_BYTES;
import static dev.sieve.policy.internal.find.Name.NAME;
import static dev.sieve.policy.internal.find.Name.NONE;

import dev.sieve.policy.internal.find.SecretNames.Stem;
import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Limits;
import dev.sieve.policy.internal.text.Text;

/** Finds the value that is given to a name such as {@code password}, in the usual syntaxes. */
final class Passwords implements Finder {
    private static final String RULE = Detector.PASSWORD.rule();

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
        if (start != NONE) return markFrom(text.part(rest.from, sign + Limits.LINE_BYTES), name, start, sink);
        if (text.at(text.skipBack(name.start(), NAME | Ascii.COLON, MAX_NAME_BYTES) - 1) == '<')
            return markElement(rest, name, sink);
        markEntry(text, name, sink);
        // The label may belong to something else, so the search goes on before it.
        int labelled = afterValueLabel(text, name);
        if (labelled != NONE) markFrom(rest, name, labelled, sink);
        if (afterLabel(text, sign) == NONE) start = Phrases.valueStart(text, name, sign);
        return start == NONE ? name.start() : markFrom(rest, name, start, sink);
    }

    private static int markFrom(Text text, Name name, int from, Sink sink) {
        int start = text.skip(from, name.gap(), MAX_NAME_BYTES);
        int end = ValueEnds.byLayout(text, name, start);
        boolean endsLine = text.is(end, Ascii.NEWLINE);
        int closing = endsLine ? ValueEnds.byClosingMark(text.part(start, start + MAX_BLOCK_BYTES), start) : end;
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
        report(sink, start, Math.max(end, ValueEnds.ofElement(near, name.start(), name.end())));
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

    private static void report(Sink sink, int start, int end) {
        if (end > start) sink.found(RULE, start, end);
    }
}
