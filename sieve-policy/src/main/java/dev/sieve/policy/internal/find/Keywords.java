package dev.sieve.policy.internal.find;

import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Folding;
import dev.sieve.policy.internal.text.Limits;
import dev.sieve.policy.internal.text.Text;
import java.io.ByteArrayOutputStream;
import java.util.stream.IntStream;

/**
 * Finds words and phrases with one automaton (Aho and Corasick, 1975). Only letters and digits are compared, without
 * case or accents, so punctuation, a line break or a hyphen inside a phrase cannot hide it. A match counts inside a
 * longer word too, and takes that word with it.
 */
public final class Keywords implements Finder {
    public static final int MAX_CHARS = 255;

    private static final int MIN_SLOTS = 1024;
    private static final int RING_MASK = 255;
    private static final int MAX_SPAN_BYTES = Limits.REACH_BYTES / 2;
    private static final int WORD = Ascii.ALNUM | Ascii.HIGH;

    private final Scope scope;
    private final int[] fromRoot = new int[Character.MAX_VALUE + 1];
    /** The other edges, in a table with open addressing. A slot holds the target, which knows the edge's key. */
    private final int[] edges;

    private final int[] parents;
    private final char[] labels;
    private final int[] fallback;
    /** The nearest state, this one or among its fallbacks, at which a keyword ends. */
    private final int[] match;
    /** Unsigned. */
    private final byte[] depth;
    /** How often the keyword that ends here is itself parted by spaces or punctuation. Unsigned. */
    private final byte[] gaps;

    /** Collects keywords without an object for each, since there may be a million. */
    public static final class Builder {
        private final StringBuilder letters = new StringBuilder();
        private final IntStream.Builder starts = IntStream.builder().add(0);
        private final ByteArrayOutputStream gaps = new ByteArrayOutputStream();

        /** Adds a word with what {@link #fold} makes of it, which has from 1 to {@link #MAX_CHARS} characters. */
        public void add(String word, String folded) {
            starts.add(letters.append(folded).length());
            gaps.write(Math.min(MAX_CHARS, gapsIn(word)));
        }

        public Keywords build(Scope scope) {
            return new Keywords(letters, starts.build().toArray(), gaps.toByteArray(), scope);
        }
    }

    private Keywords(CharSequence letters, int[] starts, byte[] gapsOfWords, Scope scope) {
        this.scope = scope;
        int states = 1 + letters.length();
        // A short list gets a sparse table, in which most misses end at the first slot.
        edges = new int[Math.max(MIN_SLOTS, 4 * Integer.highestOneBit(letters.length() - 1))];
        parents = new int[states];
        labels = new char[states];
        fallback = new int[states];
        match = new int[states];
        depth = new byte[states];
        gaps = new byte[states];
        // One level at a time, so that each fallback exists before it is needed.
        int[] reached = new int[gapsOfWords.length];
        int[] unfinished = IntStream.range(0, reached.length).toArray();
        for (int level = 0, count = 1, left = unfinished.length; left > 0; level++) {
            int kept = 0;
            for (int i = 0; i < left; i++) {
                int word = unfinished[i];
                char c = letters.charAt(starts[word] + level);
                if (edge(reached[word], c) == 0) addState(reached[word], c, count++);
                int state = edge(reached[word], c);
                reached[word] = state;
                if (starts[word] + level + 1 < starts[word + 1]) unfinished[kept++] = word;
                else {
                    match[state] = state;
                    gaps[state] = (byte) Math.max(gaps[state] & 0xff, gapsOfWords[word] & 0xff);
                }
            }
            left = kept;
        }
    }

    public static String fold(String word) {
        StringBuilder folded = new StringBuilder();
        word.codePoints().forEach(c -> folded.append(Folding.of(c)));
        return folded.toString();
    }

    Scope scope() {
        return scope;
    }

    @Override
    public void find(Text text, Sink sink) {
        // For each of the last characters: where it starts, and how many gaps came before it.
        int[] starts = new int[RING_MASK + 1];
        int[] gapsBefore = new int[RING_MASK + 1];
        int seen = 0;
        int gapCount = 0;
        boolean inGap = false;
        int state = 0;
        for (int at = text.from, end; at < text.to; at = end) {
            int decoded = text.decode(at);
            end = at + Text.length(decoded);
            String folded = Folding.of(Text.codePoint(decoded));
            if (folded.isEmpty()) {
                inGap |= end - at == 1 || !Folding.isSilent(Text.codePoint(decoded));
                continue;
            }
            if (inGap) gapCount++;
            inGap = false;
            for (int i = 0; i < folded.length(); i++) {
                starts[seen & RING_MASK] = at;
                gapsBefore[seen++ & RING_MASK] = gapCount;
                state = step(state, folded.charAt(i));
                for (int found = match[state]; found != 0; found = match[fallback[found]]) {
                    int first = (seen - (depth[found] & 0xff)) & RING_MASK;
                    boolean parted = gapCount - gapsBefore[first] > (gaps[found] & 0xff);
                    if (report(text, starts[first], end, parted, sink)) break;
                }
            }
        }
    }

    private boolean report(Text text, int start, int end, boolean parted, Sink sink) {
        if (end - start > MAX_SPAN_BYTES) return false;
        // "Blue-finch" is Bluefinch, but "Hi, Victor" is not HIV.
        int ending = text.skip(end, Ascii.LETTER, 3) - end;
        boolean plural = (ending == 1 && text.has(end, "s")) || (ending == 2 && text.has(end, "es"));
        if (parted && (text.is(start - 1, Ascii.LETTER) || (ending > 0 && !plural))) return false;
        sink.found(scope.rule(), text.skipBack(start, WORD, MAX_CHARS), wordEnd(text, end));
        return true;
    }

    private static int wordEnd(Text text, int end) {
        int at = text.skip(end, WORD, MAX_CHARS);
        for (int i = 0; i < 3 && (text.at(at) & 0xc0) == 0x80; i++) at++;
        return at;
    }

    private int step(int state, char c) {
        for (; state != 0; state = fallback[state]) {
            int next = edge(state, c);
            if (next != 0) return next;
        }
        return fromRoot[c];
    }

    private int edge(int state, char c) {
        return state == 0 ? fromRoot[c] : edges[slot(state, c)];
    }

    private void addState(int parent, char c, int state) {
        parents[state] = parent;
        labels[state] = c;
        depth[state] = (byte) (depth[parent] + 1);
        fallback[state] = parent == 0 ? 0 : step(fallback[parent], c);
        match[state] = match[fallback[state]];
        if (parent == 0) fromRoot[c] = state;
        else edges[slot(parent, c)] = state;
    }

    private int slot(int state, char c) {
        long key = ((long) state << Character.SIZE) | c;
        int mask = edges.length - 1;
        for (int slot = (int) ((key * 0x9e3779b97f4a7c15L) >>> 32) & mask; ; slot = (slot + 1) & mask) {
            int target = edges[slot];
            if (target == 0 || (parents[target] == state && labels[target] == c)) return slot;
        }
    }

    private static int gapsIn(String word) {
        return (int) word.strip()
                .codePoints()
                .filter(c -> Folding.of(c).isEmpty() && !Folding.isSilent(c))
                .count();
    }
}
