package dev.sieve.client;

import dev.sieve.SieveException;
import dev.sieve.internal.filter.NameList;
import dev.sieve.internal.transfer.Root;
import java.util.AbstractList;
import java.util.List;
import java.util.RandomAccess;

/** The roots of a list of names. Each is made when asked for, since a million would fill a small heap. */
final class ListedRoots extends AbstractList<Root> implements RandomAccess {
    private final Root folder;
    private final List<String> names;

    ListedRoots(Root folder, List<String> names) throws SieveException {
        this.folder = folder;
        this.names = NameList.copyOf(names);
        for (String name : this.names) folder.listed(name);
    }

    @Override
    public Root get(int index) {
        try {
            return folder.listed(names.get(index));
        } catch (SieveException e) {
            throw new IllegalStateException("every name has been checked", e);
        }
    }

    @Override
    public int size() {
        return names.size();
    }
}
