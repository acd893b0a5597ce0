package dev.sieve.policy.internal.text;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A stretch of text, the body, with text on either side. Where pieces end depends on the text alone, never on how it
 * was read: after a line end, unless a line is longer than {@link Limits#LINE_BYTES}. As much again follows the body
 * in {@link #text}, unless the document ends sooner.
 */
public final class Piece {
    public final Text text;
    public final int from;
    public final int to;
    public final boolean startsInLine;
    public final boolean endsInLine;
    /** Whether {@link #text} ends where the document does. */
    public final boolean seesEnd;

    private final long offset;
    private final Map<String, Bits> findings = new LinkedHashMap<>();
    private final Map<String, Integer> overruns = new HashMap<>();
    private long firstLine = 1;

    Piece(Text text, int from, int to, long offset, boolean startsInLine, boolean seesEnd) {
        this.text = text;
        this.from = from;
        this.to = to;
        this.offset = offset;
        this.startsInLine = startsInLine;
        this.seesEnd = seesEnd;
        endsInLine = !isLast() && !text.is(to - 1, Ascii.NEWLINE);
    }

    public boolean isLast() {
        return seesEnd && to == text.to;
    }

    public long offsetOf(int index) {
        return offset + index - from;
    }

    public int indexOf(long textOffset) {
        return (int) (textOffset - offset) + from;
    }

    /** Returns the body with as much on either side as a match may need. */
    public Text withinReach() {
        return text.part(
                from - Limits.REACH_BYTES - (startsInLine ? Limits.VALUE_BYTES : 0),
                to + Limits.REACH_BYTES + (endsInLine ? Limits.VALUE_BYTES : 0));
    }

    /** Notes what a rule found, as far as it lies in the body. The next piece sees the rest. */
    public void found(String rule, int start, int end) {
        if (start >= to || end <= Math.max(from, start)) return;
        if (end > to) overruns.merge(rule, end, Math::max);
        Bits found = findings.get(rule);
        if (found == null) {
            found = new Bits(to - from);
            findings.put(rule, found);
        }
        found.set(Math.max(from, start) - from, Math.min(to, end) - from);
    }

    /** Returns the bytes that each rule found, counted from the body's start. */
    public Map<String, Bits> findings() {
        return findings;
    }

    /** Returns where the last find of a rule ends if that is beyond the body, and otherwise the body's end. */
    public int overrunOf(String rule) {
        return overruns.getOrDefault(rule, to);
    }

    public void startsOnLine(long line) {
        firstLine = line;
    }

    /** Returns a place for a message. It counts, so it is for faults only. */
    public String lineOf(int index) {
        long line = firstLine;
        for (int at = text.lineEnd(from); at < Math.min(index, text.to); at = text.lineEnd(text.afterNewline(at)))
            line++;
        return "line " + line;
    }
}
