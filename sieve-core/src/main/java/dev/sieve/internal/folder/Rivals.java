package dev.sieve.internal.folder;

import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.RawPaths;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds sources that would arrive under one name, where one would silently replace the other. */
final class Rivals {
    private final List<Root> roots;
    private final boolean recursive;

    /** The hash of each root's name above its index, sorted. A map would take ten times the room. */
    private final long[] byName;

    Rivals(List<Root> roots, boolean recursive) {
        this.roots = roots;
        this.recursive = recursive;
        byName = new long[roots.size()];
        for (int i = 0; i < byName.length; i++) byName[i] = key(roots.get(i).name(), i);
        Arrays.sort(byName);
    }

    private static long key(String name, int index) {
        return ((long) name.hashCode() << Integer.SIZE) | index;
    }

    /** Returns what a root after {@code index} has under a name. Earlier ones may have been sent and removed. */
    @Nullable
    Stat later(int index, String name) {
        if (index == roots.size() - 1) return null;
        for (String prefix = name; ; prefix = Names.parent(prefix)) {
            int found = Arrays.binarySearch(byName, key(prefix, index + 1));
            long last = key(prefix, Integer.MAX_VALUE);
            for (int at = found < 0 ? ~found : found; at < byName.length && byName[at] <= last; at++) {
                Root other = roots.get((int) byName[at]);
                if (!other.name().equals(prefix)) continue;
                String rest = name.substring(prefix.isEmpty() ? 0 : Math.min(name.length(), prefix.length() + 1));
                Stat rival = reach(other, rest);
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
