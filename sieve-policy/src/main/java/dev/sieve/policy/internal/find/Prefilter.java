package dev.sieve.policy.internal.find;

import dev.sieve.policy.internal.text.Text;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * Finds where any of a few short patterns ends, in one pass: the Shift-And automaton of Baeza-Yates
 * and Gonnet (1992), with a bit for each step. Add every pattern before the first scan.
 */
final class Prefilter {
    /** One byte that {@code enters} accepts, and then any number that {@code stays} accepts. */
    record Step(IntPredicate enters, IntPredicate stays) {
        Step(IntPredicate enters) {
            this(enters, b -> false);
        }
    }

    private final long[] entering = new long[256];
    private final long[] staying = new long[256];
    private long firstSteps;
    private long lastSteps;
    private int used;

    /** Returns the bits of the new pattern's steps. */
    long add(List<Step> steps) {
        if (used + steps.size() > Long.SIZE) throw new IllegalStateException("more than 64 steps");
        firstSteps |= 1L << used;
        long bits = 0;
        for (Step step : steps) {
            long bit = 1L << used++;
            for (int b = 0; b < entering.length; b++) {
                if (step.enters().test(b)) entering[b] |= bit;
                if (step.stays().test(b)) staying[b] |= bit;
            }
            bits |= bit;
        }
        lastSteps |= Long.highestOneBit(bits);
        return bits;
    }

    /** One pass over a text, in batches, so that the compiler keeps the loop apart from the matchers and in registers. */
    final class Scan {
        private static final int BATCH_BYTES = 1024;

        private final Text text;
        private final long once;
        private final int[] ends;
        private final long[] states;
        private int next;
        private long state;

        /** When one of the patterns {@code once} ends, they all start afresh. */
        Scan(Text text, long once) {
            this.text = text;
            this.once = once;
            ends = new int[Math.min(BATCH_BYTES, text.to - text.from)];
            states = new long[ends.length];
            next = text.from;
        }

        boolean hasNext() {
            return next < text.to;
        }

        /** Reads on, and returns at how many bytes a pattern ended. */
        int nextBatch() {
            byte[] bytes = text.bytes;
            int stop = next + Math.min(BATCH_BYTES, text.to - next);
            long first = firstSteps;
            long last = lastSteps;
            long reached = state;
            int count = 0;
            for (int at = next; at < stop; at++) {
                // No last step is set, so the sum cannot carry. The mask spares a check of the bounds.
                int b = bytes[at] & (entering.length - 1);
                reached = ((2 * reached + first) & entering[b]) | (reached & staying[b]);
                long ended = reached & last;
                if (ended == 0) continue;
                ends[count] = at;
                states[count++] = ended;
                reached &= (ended & once) == 0 ? ~ended : ~(ended | once);
            }
            state = reached;
            next = stop;
            return count;
        }

        int end(int hit) {
            return ends[hit];
        }

        boolean isOf(int hit, long patterns) {
            return (states[hit] & patterns) != 0;
        }
    }
}
