package dev.sieve.cli.output;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Folds notes that say the same of many files, which would otherwise bury the one that matters. */
final class Repeats {
    private static final int SHOWN = 10;
    private static final int MAX_KINDS = 1000;

    private final Map<String, Long> counts = new LinkedHashMap<>();

    /** Counts a note by what follows its last colon, and says whether to print it. */
    synchronized boolean admits(String note) {
        int colon = note.lastIndexOf(": ");
        if (colon < 0) return true;
        String kind = note.substring(colon + 2);
        if (counts.size() == MAX_KINDS && !counts.containsKey(kind)) return true;
        return counts.merge(kind, 1L, Long::sum) <= SHOWN;
    }

    /** Returns a line for each kind of note that was held back. */
    synchronized List<String> heldBack() {
        List<String> lines = new ArrayList<>();
        counts.forEach((kind, count) -> {
            if (count > SHOWN) lines.add((count - SHOWN) + " more, which --verbose would name: " + kind);
        });
        return lines;
    }
}
