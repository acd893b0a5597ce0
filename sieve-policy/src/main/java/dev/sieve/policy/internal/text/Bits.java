package dev.sieve.policy.internal.text;

import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.BitSet;

/** A bit for each byte of some text. Unlike a BitSet, it takes in others at any offset, a word at a time. */
public final class Bits {
    private static final int WORD_SHIFT = 6;

    private long[] words;

    Bits(int expected) {
        words = new long[wordsFor(expected)];
    }

    /** Sets a stretch that is not empty. */
    void set(int from, int to) {
        reserve(wordsFor(to));
        int first = from >>> WORD_SHIFT;
        int last = (to - 1) >>> WORD_SHIFT;
        long head = -1L << from;
        for (int word = first; word < last; word++) {
            words[word] |= head;
            head = -1L;
        }
        words[last] |= head & (-1L >>> -to);
    }

    void or(Bits other, int offset) {
        int first = offset >>> WORD_SHIFT;
        reserve(first + other.words.length + 1);
        long carry = 0;
        for (int word = 0; word < other.words.length; word++) {
            words[first + word] |= (other.words[word] << offset) | carry;
            carry = other.words[word] >>> 1 >>> ~offset;
        }
        words[first + other.words.length] |= carry;
    }

    /** Returns a copy of a stretch, counted from its start. */
    public BitSet slice(long from, int length) {
        if (from >>> WORD_SHIFT >= words.length) return new BitSet();
        int first = (int) (from >>> WORD_SHIFT);
        int shift = (int) (from % Long.SIZE);
        int count = Math.min(words.length - first, wordsFor(shift + length));
        return BitSet.valueOf(LongBuffer.wrap(words, first, count)).get(shift, shift + length);
    }

    /** Moves all bits down by whole words. */
    void dropWords(long count) {
        int kept = (int) Math.max(0, words.length - count);
        System.arraycopy(words, words.length - kept, words, 0, kept);
        Arrays.fill(words, kept, words.length, 0);
    }

    private void reserve(int count) {
        if (count > words.length) words = Arrays.copyOf(words, count + count / 4);
    }

    private static int wordsFor(int bits) {
        return (bits + Long.SIZE - 1) >>> WORD_SHIFT;
    }
}
