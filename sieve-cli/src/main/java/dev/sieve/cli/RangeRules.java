package dev.sieve.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.sieve.internal.mark.Fingerprints;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Keeps the rules of each range until all the ranges are printed. There may be too many for memory. */
final class RangeRules implements Closeable {
    private final List<List<String>> combinations = new ArrayList<>();
    private final Map<List<String>, Integer> numbers = new HashMap<>();
    private final Fingerprints spool = new Fingerprints();
    private long ranges;

    void add(List<String> rules) throws IOException {
        if (numbers.putIfAbsent(rules, combinations.size()) == null) combinations.add(rules);
        spool.add(requireNonNull(numbers.get(rules)));
        ranges++;
    }

    void write(JsonGenerator json) throws IOException {
        json.writeArrayFieldStart("rules");
        for (long range = 0; range < ranges; range++) {
            json.writeStartArray();
            for (String rule : combinations.get(spool.next())) json.writeString(rule);
            json.writeEndArray();
        }
        json.writeEndArray();
    }

    @Override
    public void close() throws IOException {
        spool.close();
    }
}
