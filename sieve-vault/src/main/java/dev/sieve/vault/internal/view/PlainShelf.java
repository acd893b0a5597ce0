package dev.sieve.vault.internal.view;

import dev.sieve.internal.folder.Shelf;
import dev.sieve.vault.internal.age.Identity;
import dev.sieve.vault.internal.file.OpenedFiles;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Opens a store's files as plaintext. It lists them as they are stored, since a true size would take opening each. */
public final class PlainShelf implements Shelf {
    private final Shelf store;
    private final OpenedFiles opened;

    /** Closing it closes the store. */
    public PlainShelf(Shelf store, List<? extends Identity> identities) {
        this.store = store;
        opened = new OpenedFiles(identities);
    }

    @Override
    public @Nullable Item open(String name) throws IOException {
        Item sealed = SealedNames.open(store, name);
        return sealed == null ? null : new PlainItem(sealed, () -> opened.open(name, sealed.version(), sealed));
    }

    @Override
    public List<Listed> list(String after, int limit) throws IOException {
        return store.list(after, limit);
    }

    @Override
    public void close() throws IOException {
        opened.close();
        store.close();
    }
}
