package dev.sieve.policy.internal.format;

import dev.sieve.internal.mark.Shape;
import dev.sieve.policy.internal.find.NestedData;
import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Doubt;
import dev.sieve.policy.internal.text.Limits;
import dev.sieve.policy.internal.text.MarkSet;
import dev.sieve.policy.internal.text.PendingMarks;
import dev.sieve.policy.internal.text.Piece;
import dev.sieve.policy.internal.text.Stage;
import dev.sieve.policy.internal.text.Text;
import org.jspecify.annotations.Nullable;

/**
 * Marks the values of JSON and JSON Lines by their paths. A lost bracket changes the path of all that follows, and
 * shows only at the end, or just after it. So a top-level value stays undecided until the next one is complete.
 */
final class JsonStage implements Stage {
    private enum Expect {
        VALUE,
        VALUE_OR_CLOSE,
        KEY,
        KEY_OR_CLOSE,
        COLON,
        COMMA_OR_CLOSE,
        REST_OF_STRING
    }

    /** The longest escape, which must not be cut off by the end of the text in hand. */
    private static final int ESCAPE_BYTES = 6;

    private final PendingMarks marks;
    private final Paths paths;
    private final boolean listsPublic;
    private final boolean limitsValues;
    private final @Nullable NestedData nested;
    private final Paths.State root;
    private final Paths.State[] containers = new Paths.State[Limits.DEPTH];
    private final boolean[] isObject = new boolean[Limits.DEPTH];

    private Expect expect = Expect.VALUE;
    private Paths.State state;
    private int depth;
    private long position;
    private long stringStart;
    private long topStart;
    private long undecidedFrom;
    private boolean awaitsSecret;

    // The secret that is open, if the depth is not negative.
    private int secretDepth = -1;
    private String secretRule = "";
    private long secretFrom;
    private long lastSecretEnd = Integer.MIN_VALUE;

    JsonStage(Piece first, Selection selection, boolean limitsValues, @Nullable NestedData nested, PendingMarks marks)
            throws Doubt {
        this.marks = marks;
        this.limitsValues = limitsValues;
        this.nested = nested;
        paths = new Paths(selection, false);
        listsPublic = selection.listsPublic();
        root = paths.root();
        state = root;
        awaitsSecret = paths.awaitsSecret();
        position = first.offsetOf(first.text.afterMark());
    }

    @Override
    public Shape shape() {
        return Shape.JSON;
    }

    @Override
    public void scan(Piece piece) throws Doubt {
        byte[] bytes = piece.text.bytes;
        int at = piece.indexOf(position);
        if (expect == Expect.REST_OF_STRING) at = string(piece, at);
        while (at < piece.to) {
            int b = bytes[at];
            if (b <= ' ' && Ascii.is(b, Ascii.SPACE)) at++;
            else if (expect == Expect.COMMA_OR_CLOSE) at = b == ',' ? comma(at) : close(piece, at);
            else if (expect == Expect.COLON) at = colon(piece, at);
            else if (expect == Expect.KEY || expect == Expect.KEY_OR_CLOSE) {
                at = b == '}' && expect == Expect.KEY_OR_CLOSE ? close(piece, at) : key(piece, at);
            } else at = b == ']' && expect == Expect.VALUE_OR_CLOSE ? close(piece, at) : value(piece, at);
        }
        position = piece.offsetOf(at);
        if (secretDepth >= 0) {
            marks.mark(secretRule, secretFrom, position);
            secretFrom = position;
        }
        if (!piece.isLast()) return;
        if (depth > 0 || expect != Expect.VALUE) throw malformed(piece, at, "it ends too soon");
        paths.finish();
    }

    @Override
    public long undecidedFrom() {
        return undecidedFrom;
    }

    private int comma(int at) {
        state = containers[depth - 1];
        expect = isObject[depth - 1] ? Expect.KEY : Expect.VALUE;
        return at + 1;
    }

    private int colon(Piece piece, int at) throws Doubt {
        if (piece.text.bytes[at] != ':') throw malformed(piece, at, "a colon is missing");
        expect = Expect.VALUE;
        return at + 1;
    }

    private int key(Piece piece, int at) throws Doubt {
        Text text = piece.text;
        if (text.bytes[at] != '"') throw malformed(piece, at, "a key in double quotes is missing");
        int limit = Math.min(text.to, at + Limits.VALUE_BYTES);
        int end = JsonTokens.plainKeyEnd(text.bytes, at + 1, limit);
        if (end < limit && text.bytes[end] == '"') state = state.child(text, at + 1, end);
        else {
            end = JsonTokens.stringEnd(text, end, limit);
            if (end == JsonTokens.MALFORMED || end >= limit) {
                throw malformed(
                        piece,
                        at,
                        "a key is not closed within " + Limits.inWords(Limits.VALUE_BYTES) + ", or has a bad escape");
            }
            state = state.dottedChild(JsonTokens.unescape(text.string(at + 1, end)));
        }
        // A key that no path names may be data itself.
        if (listsPublic && secretDepth < 0 && !state.named) {
            open(piece.offsetOf(at));
            if (!state.dead) closeSecret(piece.offsetOf(end + 1));
        }
        expect = Expect.COLON;
        return text.at(end + 1) == ':' ? colon(piece, end + 1) : end + 1;
    }

    private int value(Piece piece, int at) throws Doubt {
        int b = piece.text.bytes[at];
        boolean container = b == '{' || b == '[';
        if (depth == 0) topStart = piece.offsetOf(at);
        if (secretDepth < 0 && !(container && listsPublic)) open(piece.offsetOf(at));
        if (b == '"') {
            stringStart = piece.offsetOf(at);
            return string(piece, at + 1);
        }
        if (!container) {
            int end = JsonTokens.bareEnd(piece.text, at);
            boolean runsOn = depth == 0 && end < piece.text.to && !piece.text.is(end, Ascii.SPACE);
            if (end == JsonTokens.MALFORMED || runsOn) throw malformed(piece, at, "a JSON value was expected");
            return complete(piece, end);
        }
        if (depth == Limits.DEPTH)
            throw new Doubt(
                    undecidedFrom, piece.lineOf(at) + ": the JSON is nested more than " + Limits.DEPTH + " deep");
        if (b == '[') state = state.element();
        containers[depth] = state;
        isObject[depth++] = b == '{';
        expect = b == '{' ? Expect.KEY_OR_CLOSE : Expect.VALUE_OR_CLOSE;
        return at + 1;
    }

    private int string(Piece piece, int at) throws Doubt {
        int limit = piece.seesEnd ? piece.text.to : piece.text.to - ESCAPE_BYTES;
        int end = JsonTokens.stringEnd(piece.text, at, limit);
        if (end == JsonTokens.MALFORMED) throw malformed(piece, at, "a string is not closed, or has a bad escape");
        if (limitsValues && secretDepth < 0 && piece.offsetOf(end) - stringStart > Limits.VALUE_BYTES) {
            hideString(piece, at, ValueDoubt.LONG);
        } else if (nested != null && secretDepth < 0 && end > at) {
            // A string that goes on from the last piece is searched with its end there.
            int from = (int) Math.max(at - Limits.REACH_BYTES, at + stringStart + 1 - piece.offsetOf(at));
            if (state.holdsSecret || nested.isIn(piece.text, from, end)) hideString(piece, at, ValueDoubt.NESTED);
        }
        if (end < limit) return complete(piece, end + 1);
        expect = Expect.REST_OF_STRING;
        return end;
    }

    private void hideString(Piece piece, int at, ValueDoubt doubt) {
        doubt.warn(marks, piece, at);
        secretDepth = depth;
        secretRule = MarkSet.DOUBT;
        secretFrom = stringStart;
    }

    private int close(Piece piece, int at) throws Doubt {
        if (piece.text.bytes[at] != (isObject[depth - 1] ? '}' : ']'))
            throw malformed(piece, at, "a comma or a closing bracket is missing");
        depth--;
        return complete(piece, at + 1);
    }

    private int complete(Piece piece, int end) {
        if (secretDepth == depth) closeSecret(piece.offsetOf(end));
        expect = depth > 0 ? Expect.COMMA_OR_CLOSE : Expect.VALUE;
        if (depth == 0) {
            state = root;
            awaitsSecret = awaitsSecret && paths.awaitsSecret();
            int last = piece.text.at(end - 1);
            // A bare value may be the key of an object that was closed too soon.
            if (!awaitsSecret && (last == '}' || last == ']')) undecidedFrom = topStart;
        }
        return end;
    }

    private void open(long offset) {
        String rule = state.rule;
        if (rule == null) return;
        secretDepth = depth;
        secretRule = rule;
        // A comma or a colon between two secrets would only show their lengths.
        secretFrom = listsPublic && offset - lastSecretEnd <= 2 ? lastSecretEnd : offset;
    }

    private void closeSecret(long offset) {
        marks.mark(secretRule, secretFrom, offset);
        lastSecretEnd = offset;
        secretDepth = -1;
    }

    private Doubt malformed(Piece piece, int at, String problem) {
        return new Doubt(undecidedFrom, piece.lineOf(at) + ": malformed JSON (" + problem + ")");
    }
}
