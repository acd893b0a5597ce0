package dev.sieve.policy.internal.text;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The marks on the text that has not yet left. Marks are only ever added. Confined to one thread. */
public final class MarkSet {
    /** The rule named for whatever is secret because it could not be judged. */
    public static final String DOUBT = "doubt";

    /** A mark that reaches back past the text in hand is longer than this. */
    private static final int WIDE_BYTES = Limits.HOLD_BACK_BYTES / 2;

    private static final int MAX_WIDE_MARKS = 1 << 16;
    private static final int FORGET_BYTES = 64 * Limits.KIB;

    private record Wide(String rule, long from, long to) {}

    private final boolean byRule;
    private final Consumer<String> notes;
    private final Set<String> warned = new HashSet<>();
    private final Map<String, Bits> layers = new TreeMap<>();
    private final List<Wide> wide = new ArrayList<>();
    private final Bits all = new Bits(0);
    private long base;
    private long doubtFrom = Long.MAX_VALUE;
    private String doubtCause = "";

    /** With {@code byRule}, it also remembers which rule made each mark. */
    public MarkSet(boolean byRule, Consumer<String> notes) {
        this.byRule = byRule;
        this.notes = notes;
    }

    public void mark(String rule, long from, long to) {
        if (to - from >= WIDE_BYTES) {
            if (wide.size() < MAX_WIDE_MARKS) wide.add(new Wide(rule, from, to));
            else giveUp(from, "it has more than " + MAX_WIDE_MARKS + " very long secrets");
        } else if (to > from && to > base) {
            int start = (int) Math.max(0, from - base);
            all.set(start, (int) (to - base));
            if (byRule) layer(rule).set(start, (int) (to - base));
        }
    }

    /** Marks what was found in a piece, none of which has left. */
    public void mark(Piece piece) {
        int offset = (int) (piece.offsetOf(piece.from) - base);
        piece.findings().forEach((rule, found) -> {
            all.or(found, offset);
            if (byRule) layer(rule).or(found, offset);
        });
    }

    /** Makes everything secret from an offset on, and says why. */
    public void giveUp(long from, String cause) {
        if (from >= doubtFrom) return;
        doubtFrom = from;
        doubtCause = cause;
        notes.accept(cause + (from == 0 ? "; all of it goes over TLS" : "; the rest of it goes over TLS"));
    }

    /** Returns the offset from which everything is secret, if there is one, and otherwise the largest long. */
    public long doubtFrom() {
        return doubtFrom;
    }

    /** Gives a warning, unless one of its kind was given before. */
    public void warn(String kind, Supplier<String> warning) {
        if (warned.add(kind)) notes.accept(warning.get());
    }

    /** Takes over, from a reading of the whole text, the marks that this reading would make too late. */
    public void addLateMarks(MarkSet whole) {
        wide.addAll(whole.wide);
        giveUp(whole.doubtFrom, whole.doubtCause);
    }

    /** Returns the secret bytes of a stretch, counted from its start. */
    public BitSet secrets(long from, int length) {
        return slice(all, rule -> true, from, length);
    }

    /** As {@link #secrets}, for each rule. */
    public Map<String, BitSet> secretsByRule(long from, int length) {
        Set<String> rules = new HashSet<>(layers.keySet());
        for (Wide mark : wide) rules.add(mark.rule());
        rules.add(DOUBT);
        Map<String, BitSet> slices = new TreeMap<>();
        for (String rule : rules) slices.put(rule, slice(layer(rule), rule::equals, from, length));
        return slices;
    }

    /** Lets go of the marks before an offset. */
    public void forget(long before) {
        if (before - base < FORGET_BYTES) return;
        long words = (before - base) / Long.SIZE;
        all.dropWords(words);
        for (Bits layer : layers.values()) layer.dropWords(words);
        base += words * Long.SIZE;
    }

    private Bits layer(String rule) {
        return layers.computeIfAbsent(rule, unused -> new Bits(0));
    }

    private BitSet slice(Bits bits, Predicate<String> wanted, long from, int length) {
        BitSet slice = bits.slice(from - base, length);
        for (Wide mark : wide) {
            if (wanted.test(mark.rule())) set(slice, mark.from() - from, mark.to() - from, length);
        }
        if (wanted.test(DOUBT)) set(slice, doubtFrom - from, length, length);
        return slice;
    }

    private static void set(BitSet bits, long from, long to, int length) {
        if (from < length && to > 0) bits.set((int) Math.max(0, from), (int) Math.min(length, to));
    }
}
