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
    private final boolean recursive;
    private final Map<String, List<Integer>> byName = new HashMap<>();

    Rivals(List<Root> roots, boolean recursive) {
        this.roots = roots;
        this.recursive = recursive;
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
                Stat rival = reach(roots.get(other), rest);
                if (rival != null) return rival;
            }
            if (prefix.isEmpty()) return null;
        }
    }

    /** Returns what the walk of a root will come to under a name, which is nothing behind a link. */
    private @Nullable Stat reach(Root root, String rest) {
        if (!recursive && !rest.isEmpty() && (!root.opened() || rest.contains("/"))) return null;
        String way = Names.join(root.within(), rest);
        try {
            Stat found = Stat.of(root.folder().resolve(RawPaths.of(way)));
            for (String above = Names.parent(way); !above.isEmpty(); above = Names.parent(above)) {
                if (!Stat.of(root.folder().resolve(RawPaths.of(above))).isFolder()) return null;
            }
            return found;
        } catch (IOException absent) {
            return null;
        }
    }
}
