package dev.sieve.internal.folder;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds sources that would arrive under one name, where one would silently replace the other. */
final class Rivals {
    private final List<Root> roots;
    private final Map<String, List<Integer>> byName = new HashMap<>();

    Rivals(List<Root> roots) {
        this.roots = roots;
        for (int i = 1; i < roots.size(); i++) {
            byName.computeIfAbsent(roots.get(i).name(), name -> new ArrayList<>())
                    .add(i);
        }
    }

    /** Returns what a root after {@code index} has under a name. Earlier ones may have been sent and removed. */
    @Nullable
    Stat later(int index, String name) {
        if (index == roots.size() - 1) return null;
        for (String prefix = name; ; prefix = Names.parent(prefix)) {
            for (int other : byName.getOrDefault(prefix, List.of())) {
                if (other <= index) continue;
                String rest = name.substring(prefix.isEmpty() ? 0 : Math.min(name.length(), prefix.length() + 1));
                try {
                    return Stat.of(roots.get(other).path().resolve(RawPaths.of(rest)));
                } catch (IOException absent) {
                    // Then it is no rival.
                }
            }
            if (prefix.isEmpty()) return null;
        }
    }
}
