package dev.sieve.policy.internal.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Holds the marks and warnings of the {@link Stage}s, which run on other threads than the {@link MarkSet}. */
public final class PendingMarks {
    /** Hears of one mark. */
    public interface Sink {
        void mark(String rule, long from, long to);
    }

    private final Set<String> warned = new HashSet<>();
    private Map<String, String> warnings = new LinkedHashMap<>();
    private List<String> rules = new ArrayList<>();
    /** A start and an end for each of {@link #rules}. */
    private long[] bounds = new long[2];

    public void mark(String rule, long from, long to) {
        int at = 2 * rules.size();
        if (at == bounds.length) bounds = Arrays.copyOf(bounds, 2 * at);
        bounds[at] = from;
        bounds[at + 1] = to;
        rules.add(rule);
    }

    /** Gives a warning, unless one of its kind was given before. */
    public void warn(String kind, Supplier<String> warning) {
        if (warned.add(kind)) warnings.put(kind, warning.get());
    }

    /** Hands on the marks, and drops them and the warnings. */
    public void drain(Sink sink) {
        for (int i = 0; i < rules.size(); i++) sink.mark(rules.get(i), bounds[2 * i], bounds[2 * i + 1]);
        rules.clear();
        warnings.clear();
    }

    /** Empties it, and returns what writes its entries in a mark set. */
    public Consumer<MarkSet> take() {
        Map<String, String> takenWarnings = warnings;
        List<String> takenRules = rules;
        long[] takenBounds = bounds;
        warnings = new LinkedHashMap<>();
        rules = new ArrayList<>(takenRules.size());
        bounds = new long[2 * takenRules.size() + 2];
        return marks -> {
            takenWarnings.forEach((kind, warning) -> marks.warn(kind, () -> warning));
            for (int i = 0; i < takenRules.size(); i++)
                marks.mark(takenRules.get(i), takenBounds[2 * i], takenBounds[2 * i + 1]);
        };
    }
}
