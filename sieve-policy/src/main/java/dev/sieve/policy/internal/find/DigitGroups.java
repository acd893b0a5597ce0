package dev.sieve.policy.internal.find;

import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Text;

/** A run of digits and those that follow it across spaces and punctuation. Each run is read only once. */
final class DigitGroups {
    /** No more groups are taken in once there are as many digits as the longest card has. */
    static final int MAX_DIGITS = 19;

    private static final int MAX_GAP_BYTES = 3;
    private static final long GAPS = " -./()".chars().mapToLong(c -> 1L << c).sum();
    private static final int RING_MASK = 31;
    private static final int NONE = -1;

    private final Text text;
    private final int[] starts = new int[RING_MASK + 1];
    private final int[] ends = new int[RING_MASK + 1];
    private int first;
    private int count;
    private int digits;
    private int next = NONE;
    private boolean followsAnother;

    DigitGroups(Text text) {
        this.text = text;
    }

    /** Makes the run that starts here the first group. */
    void moveTo(int start) {
        followsAnother = count > 1 && start(1) == start;
        if (followsAnother) {
            digits -= end(0) - start(0);
            first++;
            count--;
        } else {
            count = 0;
            digits = 0;
            next = start;
        }
        while (next != NONE && digits < MAX_DIGITS) takeNext();
    }

    /** Says whether only a gap parts the first group from the run before it. */
    boolean followsAnother() {
        return followsAnother;
    }

    int count() {
        return count;
    }

    int digits() {
        return digits;
    }

    int start(int group) {
        return starts[(first + group) & RING_MASK];
    }

    int end(int group) {
        return ends[(first + group) & RING_MASK];
    }

    private void takeNext() {
        int end = text.skipDigits(next);
        int slot = (first + count++) & RING_MASK;
        starts[slot] = next;
        ends[slot] = end;
        digits += end - next;
        int at = end;
        while (isGap(text.at(at)) && at - end < MAX_GAP_BYTES) at++;
        next = text.is(at, Ascii.DIGIT) ? at : NONE;
    }

    private static boolean isGap(int b) {
        return b < Long.SIZE && ((GAPS >>> b) & 1) != 0;
    }
}
