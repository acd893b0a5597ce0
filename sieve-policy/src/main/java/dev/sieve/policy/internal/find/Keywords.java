package dev.sieve.policy.internal.find;

import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Folding;
import dev.sieve.policy.internal.text.Limits;
import dev.sieve.policy.internal.text.Text;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Finds words and phrases with one automaton (Aho and Corasick, 1975). Only letters and digits are compared, without
 * case or accents, so punctuation, a line break or a hyphen inside a phrase cannot hide it. A match counts inside a
 * longer word too, and takes that word with it.
 */
public final class Keywords implements Finder {
    public static final int MAX_CHARS = 255;

    private static final int RING_MASK = 255;
    private static final int MAX_SPAN_BYTES = Limits.REACH_BYTES / 2;
    private static final int WORD = Ascii.ALNUM | Ascii.HIGH;

    private final Scope scope;
    private final int[] fromRoot = new int[Character.MAX_VALUE + 1];
    // The other edges, in a table with open addressing. A key is a state and a character.
    private final long[] edgeKeys;
    private final int[] edgeTargets;

    private final int[] fallback;
    private final int[] depth;
    /** The nearest state, this one or among its fallbacks, at which a keyword ends. */
    private final int[] match;
    /** How often the keyword that ends here is itself parted by spaces or punctuation. */
    private final int[] gaps;

    /** Each word has from 1 to {@link #MAX_CHARS} characters once it is folded. */
    public Keywords(List<String> words, Scope scope) {
        this.scope = scope;
        List<String> folded = words.stream().map(Keywords::fold).toList();
        int states = 1 + folded.stream().mapToInt(String::length).sum();
        edgeKeys = new long[4 * Integer.highestOneBit(states)];
        edgeTargets = new int[edgeKeys.length];
        fallback = new int[states];
        depth = new int[states];
        match = new int[states];
        gaps = new int[states];
        // One level at a time, so that each fallback exists before it is needed.
        int[] reached = new int[words.size()];
        int[] unfinished = IntStream.range(0, words.size()).toArray();
        for (int level = 0, count = 1; unfinished.length > 0; level++) {
            for (int word : unfinished) {
                char c = folded.get(word).charAt(level);
                int parent = reached[word];
                if (edge(parent, c) == 0) addState(parent, c, count++);
                int state = edge(parent, c);
                reached[word] = state;
                if (level + 1 < folded.get(word).length()) continue;
                match[state] = state;
                gaps[state] = Math.max(gaps[state], gapsIn(words.get(word)));
            }
            int done = level + 1;
            unfinished = Arrays.stream(unfinished)
                    .filter(word -> folded.get(word).length() > done)
                    .toArray();
        }
    }

    public static String fold(String word) {
        return word.codePoints().mapToObj(Folding::of).collect(Collectors.joining());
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
                    int first = (seen - depth[found]) & RING_MASK;
                    if (report(text, starts[first], end, gapCount - gapsBefore[first] > gaps[found], sink)) break;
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
        return state == 0 ? fromRoot[c] : edgeTargets[slot(key(state, c))];
    }

    private void addState(int parent, char c, int state) {
        depth[state] = depth[parent] + 1;
        fallback[state] = parent == 0 ? 0 : step(fallback[parent], c);
        match[state] = match[fallback[state]];
        if (parent == 0) fromRoot[c] = state;
        else {
            int slot = slot(key(parent, c));
            edgeKeys[slot] = key(parent, c);
            edgeTargets[slot] = state;
        }
    }

    private static long key(int state, char c) {
        return ((long) state << Character.SIZE) | c;
    }

    private int slot(long key) {
        int mask = edgeKeys.length - 1;
        int slot = (int) ((key * 0x9e3779b97f4a7c15L) >>> 32) & mask;
        while (edgeKeys[slot] != 0 && edgeKeys[slot] != key) slot = (slot + 1) & mask;
        return slot;
    }

    private static int gapsIn(String word) {
        return (int) word.strip()
                .codePoints()
                .filter(c -> Folding.of(c).isEmpty() && !Folding.isSilent(c))
                .count();
    }
}
