package dev.sieve.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Lets rivals take turns, so that all meet the same noise. */
public final class Rounds {
    public interface Trial<A, R> {
        R run(A arm) throws IOException;
    }

    private Rounds() {}

    /** Runs every arm once in each round, in an order that rotates, and returns the results in the arms' order. */
    public static <A, R> Map<A, List<R>> interleave(List<A> arms, int rounds, Trial<A, R> trial) throws IOException {
        if (rounds < 1) throw new IOException("--rounds must be at least 1");
        Map<A, List<R>> results = new LinkedHashMap<>();
        List<A> order = new ArrayList<>(arms);
        for (int round = 1; round <= rounds; round++) {
            for (A arm : order) {
                R result = trial.run(arm);
                results.computeIfAbsent(arm, first -> new ArrayList<>()).add(result);
                System.err.println("round " + round + ", " + arm + ": " + result);
            }
            Collections.rotate(order, 1);
        }
        return results;
    }
}
