package dev.sieve.client;

import dev.sieve.SieveException;
import java.util.Set;
import dev.sieve.internal.filter.Excludes;
import dev.sieve.internal.store.Names;
import java.util.HashSet;
import dev.sieve.internal.protocol.Entry;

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
            for (String above = Names.parent(root); !above.isEmpty(); above = Names.parent(above)) foldersAbove.add(above);
        }
    }

    void check(Entry entry) throws SieveException {
        boolean folder = entry.kind() == Entry.Kind.FOLDER;
        boolean asked = roots.contains("") || (folder && foldersAbove.contains(entry.name()));
        boolean excluded = false;
        for (String name = entry.name(); !name.isEmpty(); name = Names.parent(name)) {
            asked |= roots.contains(name);
            excluded |= excludes.matches(name, folder || name.length() < entry.name().length());
        }
        if (asked && !excluded && (entry.name().isEmpty() || Names.fault(entry.name()) == null)) return;
        throw new SieveException(
                SieveException.Kind.REFUSED,
                "the server offered " + entry.name() + ", which was not asked for; do not trust that server");
    }
}
