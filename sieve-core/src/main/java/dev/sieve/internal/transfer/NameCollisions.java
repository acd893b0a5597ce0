package dev.sieve.internal.transfer;

import dev.sieve.SieveException;
import dev.sieve.internal.filter.Excludes;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.Names;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds sources that would arrive under one name, where one would silently replace the other. */
final class NameCollisions {
    private final List<Root> roots;
    private final Function<Root, Backend> backends;
    private final Excludes excludes;
    private final boolean recursive;

    /** The hash of each root's name above its index, sorted. A map would take ten times the room. */
    private final long[] byName;

    NameCollisions(List<Root> roots, Function<Root, Backend> backends, Excludes excludes, boolean recursive) {
        this.excludes = excludes;
        this.backends = backends;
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
    FileInfo later(int index, String name) throws SieveException {
        if (index == roots.size() - 1) return null;
        for (String prefix = name; ; prefix = Names.parent(prefix)) {
            // A root at or above an excluded folder never comes to the name.
            if (prefix.length() < name.length() && excludes.matches(prefix, true)) return null;
            int found = Arrays.binarySearch(byName, key(prefix, index + 1));
            long last = key(prefix, Integer.MAX_VALUE);
            for (int at = found < 0 ? ~found : found; at < byName.length && byName[at] <= last; at++) {
                Root other = roots.get((int) byName[at]);
                if (!other.name().equals(prefix)) continue;
                FileInfo info = reach(other, Names.below(prefix, name));
                if (info != null) return info;
            }
            if (prefix.isEmpty()) return null;
        }
    }

    /** Returns what the walk of a root will come to under a name, which is nothing behind a link. */
    private @Nullable FileInfo reach(Root root, String rest) throws SieveException {
        if (!recursive && !rest.isEmpty() && (!root.opened() || rest.contains("/"))) return null;
        try {
            return backends.apply(root).stat(Names.join(root.within(), rest));
        } catch (SieveException fatal) {
            throw fatal;
        } catch (IOException absent) {
            return null;
        }
    }
}
