package dev.sieve.vault.internal.store;

import dev.sieve.SieveException;
import dev.sieve.internal.folder.FolderDepot;
import dev.sieve.internal.folder.FolderShelf;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A served folder that can also be read by range. */
final class FolderVault extends FolderDepot implements VaultStore {
    private final FolderShelf shelf;

    FolderVault(Path folder, Access access) throws SieveException {
        super(folder, access == Access.WRITE);
        shelf = new FolderShelf(root());
    }

    @Override
    public @Nullable Item open(String name) throws IOException {
        return shelf.open(name);
    }

    @Override
    public List<Listed> list(String after, int limit) throws IOException {
        return shelf.list(after, limit);
    }

    @Override
    public void close() {
        shelf.close();
    }
}
