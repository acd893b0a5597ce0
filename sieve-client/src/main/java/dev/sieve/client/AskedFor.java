package dev.sieve.client;

import dev.sieve.SieveException;
import dev.sieve.internal.filter.Excludes;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.store.Names;
import java.util.HashSet;
import java.util.Set;

/** Ends a get in which the server offers a name that was not asked for. */
final class AskedFor {
    private final Set<String> roots;
    private final Set<String> foldersAbove = new HashSet<>();
    private final Excludes excludes;

    /** Takes the names that were asked for. The empty one stands for a folder's contents, which can be anything. */
    AskedFor(Set<String> roots, Excludes excludes) {
        this.roots = roots;
        this.excludes = excludes;
        for (String root : roots) {
            for (String above = Names.parent(root); !above.isEmpty(); above = Names.parent(above))
                foldersAbove.add(above);
        }
    }

    void check(Entry entry) throws SieveException {
        check(entry.name(), entry.kind() == Entry.Kind.FOLDER);
        // A hard link must not reach a local file that has nothing to do with this get.
        if (entry.isLaterName()) check(entry.firstName(), false);
    }

    private void check(String name, boolean folder) throws SieveException {
        if (isAskedFor(name, folder) && (name.isEmpty() || Names.fault(name) == null)) return;
        throw new SieveException(
                SieveException.Kind.REFUSED,
                "the server offered " + name + ", which was not asked for; do not trust that server");
    }

    /** Patterns apply from a root downwards, and not to the folders above it. */
    private boolean isAskedFor(String offered, boolean folder) {
        if (folder && foldersAbove.contains(offered)) return true;
        for (String name = offered; !name.isEmpty(); name = Names.parent(name)) {
            if (excludes.matches(name, folder || name.length() < offered.length())) return false;
            if (roots.contains(name)) return true;
        }
        return roots.contains("");
    }
}
