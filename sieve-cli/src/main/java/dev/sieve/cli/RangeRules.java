package dev.sieve.cli;

import static java.util.Objects.requireNonNull;

import dev.sieve.internal.mark.IntSpool;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps the rules of each range until all the ranges are printed. There may be too many for memory. */
final class RangeRules implements Closeable {
    private final List<List<String>> combinations = new ArrayList<>();
    private final Map<List<String>, Integer> numbers = new HashMap<>();
    private final IntSpool spool = new IntSpool();
    private long ranges;

    void add(List<String> rules) throws IOException {
        if (numbers.putIfAbsent(rules, combinations.size()) == null) combinations.add(rules);
        spool.add(requireNonNull(numbers.get(rules)));
        ranges++;
    }

    /** Returns the rules of the next range, or null after the last. Nothing may be added after the first call. */
    @Nullable
    List<String> next() throws IOException {
        return ranges-- > 0 ? combinations.get(spool.next()) : null;
    }

    @Override
    public void close() throws IOException {
        spool.close();
    }
}
