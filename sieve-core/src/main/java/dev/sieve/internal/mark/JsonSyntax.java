package dev.sieve.internal.mark;

import java.util.BitSet;

/**
 * Keeps JSON and JSON Lines valid. A secret key, number or object becomes one string, and so do many in a row. After
 * public text that is not JSON, it starts afresh on the next line.
 */
final class JsonSyntax extends Syntax {
    private static final String STRING = '"' + Placeholder.WORD + '"';
    private static final int MAX_DEPTH = 4096;
    private static final int UNICODE_ESCAPE_UNITS = 6;
    private static final boolean[] ENDS_STRING = tableOf("\"\\\n");
    private static final boolean[] ENDS_BARE = tableOf("\",:{}[] \t\r\n");
    private static final boolean[] OPENS_BARE = tableOf("0123456789-tfnNI");
    private static final boolean[] LINE_FEED = tableOf("\n");

    /** What comes next. Between top-level values, a line end is the comma. */
    private enum Expect {
        KEY,
        COLON,
        VALUE,
        COMMA
    }

    private final BitSet objects = new BitSet();
    private int depth;
    private Expect expect = Expect.VALUE;
    private boolean justOpened;
    private boolean inString;
    private boolean lost;

    // The secret in hand.
    private Expect shown = Expect.VALUE;
    private long hiddenDepth;
    private boolean inShownString;
    private boolean hasWord;

    JsonSyntax(TextWindow in) {
        super(in);
    }

    @Override
    int read(int at, int stop) {
        while (at < stop) {
            int next = lost ? skipLine(at, stop) : inString ? string(at, stop) : token(at);
            if (next == at) break;
            at = next;
        }
        return at;
    }

    private int skipLine(int at, int stop) {
        int end = hidden ? stop : find(LINE_FEED, at, stop);
        if (end == stop) return stop;
        startAfresh();
        return end + 1;
    }

    private void startAfresh() {
        lost = false;
        inString = false;
        justOpened = false;
        depth = 0;
        expect = Expect.VALUE;
    }

    private int string(int from, int stop) {
        int at = find(ENDS_STRING, from, stop);
        if (at == stop) return at;
        int b = in.text[at];
        if (b == '\\') {
            int end = at;
            for (int left = endOf(at, "\\u") < 0 ? 2 : UNICODE_ESCAPE_UNITS; left > 0; left--)
                end = Math.min(in.limit, afterTags(end) + 1);
            return runsIntoSecret(end) ? at : end;
        }
        if (b == '"') closeString();
        else if (!hidden) startAfresh();
        return at + 1;
    }

    private void closeString() {
        if (hidden && inShownString) add("\"");
        inString = false;
        inShownString = false;
    }

    private int token(int at) {
        int b = in.text[at] & 0xff;
        if (b <= ' ') {
            if (b == '\n' && depth == 0 && hiddenDepth == 0) expect = Expect.VALUE;
            return at + 1;
        }
        if (!ENDS_BARE[b]) {
            int end = find(ENDS_BARE, at, reach(at));
            if (runsIntoSecret(end)) return at;
            step(OPENS_BARE[b] && expect != Expect.KEY, expect == Expect.KEY ? Expect.COLON : Expect.COMMA);
            return end;
        }
        inString = b == '"';
        if (hiddenDepth > 0) hiddenDepth += b == '{' || b == '[' ? 1 : b == '}' || b == ']' ? -1 : 0;
        else if (b == '"') step(expect != Expect.COLON, expect == Expect.KEY ? Expect.COLON : Expect.COMMA);
        else if (b == ':') step(expect == Expect.COLON, inObject() ? Expect.VALUE : expect);
        else if (b == ',') step(depth > 0 && expect == Expect.COMMA, inObject() ? Expect.KEY : Expect.VALUE);
        else if (b == '{' || b == '[') open(b == '{');
        else close();
        return at + 1;
    }

    private void step(boolean valid, Expect next) {
        if (hiddenDepth > 0) return;
        lost = !valid && !hidden;
        justOpened = false;
        expect = next;
    }

    private void open(boolean object) {
        step(depth < MAX_DEPTH && (expect == Expect.VALUE || depth == 0), Expect.COMMA);
        if (hidden) hiddenDepth++;
        if (hidden || lost) return;
        objects.set(++depth, object);
        justOpened = true;
        expect = object ? Expect.KEY : Expect.VALUE;
    }

    private void close() {
        step(depth > 0, Expect.COMMA);
        if (depth == 0) return;
        if (hidden) {
            leadTo(Expect.COMMA);
            add(inObject() ? "}" : "]");
        }
        depth--;
    }

    private boolean inObject() {
        return objects.get(depth);
    }

    @Override
    void onHide() {
        shown = expect;
        inShownString = inString;
        hasWord = inString || lost;
        if (hasWord) super.onHide();
    }

    @Override
    boolean canResume(int at) {
        return lost || (hiddenDepth == 0 && inString == inShownString && !justOpened);
    }

    @Override
    void onResume(int at) {
        if (!lost) leadTo(expect);
    }

    @Override
    void onEnd() {
        if (lost) return;
        closeString();
        hiddenDepth = 0;
        while (depth > 0) close();
        leadTo(Expect.COMMA);
    }

    /** Writes the fewest tokens that bring the view to a state and hold the word. */
    private void leadTo(Expect target) {
        while (shown != target || !hasWord) {
            hasWord |= shown == Expect.KEY || shown == Expect.VALUE;
            add(
                    switch (shown) {
                        case KEY, VALUE -> STRING;
                        case COLON -> ":";
                        case COMMA -> depth == 0 ? "\n" : ",";
                    });
            shown = switch (shown) {
                case KEY -> Expect.COLON;
                case COLON -> Expect.VALUE;
                case VALUE -> Expect.COMMA;
                case COMMA -> inObject() ? Expect.KEY : Expect.VALUE;
            };
        }
    }
}
