package dev.sieve.client;

import dev.sieve.SieveException;
import dev.sieve.internal.filter.Excludes;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Verdict;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.transfer.Store;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;

/** Stands before a store, and ends a get in which the server offers a name that was not asked for. */
final class AskedFor implements Store {
    private final Store store;
    private final Set<String> roots;
    private final Set<String> foldersAbove = new HashSet<>();
    private final Excludes excludes;

    /** Takes the names that were asked for; the empty one stands for a folder's contents, which can be anything. */
    AskedFor(Store store, Set<String> roots, Excludes excludes) {
        this.store = store;
        this.roots = roots;
        this.excludes = excludes;
        for (String root : roots) {
            for (String above = Names.parent(root); !above.isEmpty(); above = Names.parent(above))
                foldersAbove.add(above);
        }
    }

    @Override
    public Admission admit(Entry entry) throws IOException {
        boolean folder = entry.kind() == Entry.Kind.FOLDER;
        boolean asked = roots.contains("") || (folder && foldersAbove.contains(entry.name()));
        boolean excluded = false;
        for (String name = entry.name(); !name.isEmpty(); name = Names.parent(name)) {
            asked |= roots.contains(name);
            excluded |= excludes.matches(
                    name, folder || name.length() < entry.name().length());
        }
        if (asked && !excluded && (entry.name().isEmpty() || Names.fault(entry.name()) == null)) {
            return store.admit(entry);
        }
        throw new SieveException(
                SieveException.Kind.REFUSED,
                "the server offered " + entry.name() + ", which was not asked for; do not trust that server");
    }

    @Override
    public void sync() throws IOException {
        store.sync();
    }

    @Override
    public Verdict explain(IOException failure) {
        return store.explain(failure);
    }
}
