package dev.sieve.client;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveException;
import dev.sieve.internal.folder.FolderStore;
import dev.sieve.internal.folder.TempFiles;
import dev.sieve.internal.protocol.Request;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.RawPaths;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.transfer.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** Where a get stores. Unlike a peer's names, the operator's own path may lead anywhere, through links too. */
final class LocalTarget {
    private static final Duration KEEP_PARTIAL = Duration.ofDays(7);

    private final Path root;
    private final Request.Put placement;

    LocalTarget(Path local, boolean single, boolean dryRun) throws SieveException {
        // The part that exists is the store's root, and the rest is made inside it.
        Path existing = local.toAbsolutePath();
        String rest = "";
        while (!Files.isDirectory(existing) && existing.getParent() != null) {
            rest = Names.join(RawPaths.text(requireNonNull(existing.getFileName())), rest);
            existing = existing.getParent();
        }
        try {
            root = existing.toRealPath();
        } catch (IOException e) {
            throw new SieveException(SieveException.Kind.STORAGE, "cannot use " + local + ": " + Causes.of(e), e);
        }
        placement = new Request.Put(rest, single, dryRun);
    }

    Store store(FolderStore.Rules rules) throws SieveException {
        return new FolderStore(root, placement, rules).sweeping(KEEP_PARTIAL);
    }

    /** Clears away what earlier gets abandoned in the destination itself. The store sweeps the folders within. */
    void sweep() {
        if (placement.dryRun()) return;
        Path folder = root.resolve(RawPaths.of(placement.path()));
        TempFiles.sweep(Files.isDirectory(folder) ? folder : root, 1, KEEP_PARTIAL);
    }
}
