package dev.sieve.policy.internal.find;

import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Text;

/** A sliding view of a chain of runs of digits, which only spaces and punctuation part. Each run is read only once. */
final class DigitGroups {
    /** No more groups are taken in once there are as many digits as the longest card has. */
    static final int MAX_DIGITS = 19;

    private static final int MAX_CLOSE_GAP_BYTES = 3;
    private static final int MAX_GAP_BYTES = 8;
    private static final int CLOSE = 1;
    private static final int LOOSE = 2;
    private static final byte[] GAPS = new byte[256];
    private static final int RING_GROUPS = 32;
    private static final int NONE = -1;

    static {
        " -./()".chars().forEach(c -> GAPS[c] = CLOSE);
        // A space in a web form or a file's name, and a wrapped line, perhaps in a quoted mail.
        "+_\t\r\n>".chars().forEach(c -> GAPS[c] = LOOSE);
    }

    private final Text text;
    private final int[] starts = new int[RING_GROUPS];
    private final int[] ends = new int[RING_GROUPS];
    private int first;
    private int count;
    private int digits;
    private int next = NONE;
    /** A bit for each group that a loose gap follows. */
    private int looseGaps;

    DigitGroups(Text text) {
        this.text = text;
    }

    static boolean isGap(int b) {
        return GAPS[b] != 0;
    }

    static boolean isInChain(byte b) {
        return Ascii.is(b, Ascii.DIGIT) || isGap(b & 0xff);
    }

    /** Moves to the chain that starts here. */
    void moveTo(int start) {
        count = 0;
        digits = 0;
        looseGaps = 0;
        next = start;
        fill();
    }

    /** Drops the first group, and returns false if that was the chain's last. */
    boolean advance() {
        if (count == 1 && next == NONE) return false;
        digits -= end(0) - start(0);
        first++;
        count--;
        looseGaps >>>= 1;
        fill();
        return true;
    }

    int count() {
        return count;
    }

    /** Returns how many groups come before the first loose gap, which more often parts two numbers than one. */
    int closeCount() {
        return Math.min(count, Integer.numberOfTrailingZeros(looseGaps) + 1);
    }

    int digits() {
        return digits;
    }

    int start(int group) {
        return starts[(first + group) & (starts.length - 1)];
    }

    int end(int group) {
        return ends[(first + group) & (ends.length - 1)];
    }

    private void fill() {
        while (next != NONE && digits < MAX_DIGITS) {
            int end = text.skipDigits(next);
            int slot = (first + count) & (RING_GROUPS - 1);
            starts[slot] = next;
            ends[slot] = end;
            digits += end - next;
            next = afterGap(end);
            count++;
        }
    }

    private int afterGap(int end) {
        int kinds = 0;
        int lines = 0;
        int at = end;
        int b = text.at(at);
        for (; GAPS[b] != 0 && at - end < MAX_GAP_BYTES; b = text.at(++at)) {
            kinds |= GAPS[b];
            lines += b == '\n' ? 1 : 0;
        }
        if (!Ascii.is(b, Ascii.DIGIT) || lines > 1) return NONE;
        if (kinds != CLOSE || at - end > MAX_CLOSE_GAP_BYTES) looseGaps |= 1 << count;
        return at;
    }
}
