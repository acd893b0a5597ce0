package dev.sieve.http.internal.player;

import dev.sieve.SieveException;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.Cancellation;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.ForbiddenNameException;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.OpenFile;
import dev.sieve.internal.store.TreeWalker;
import dev.sieve.vault.internal.backend.EncryptedNames;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The regular files of a backend, which stays its caller's to close. */
public final class BackendCatalog implements Catalog {
    private final Backend backend;
    private final boolean addsExtension;

    private BackendCatalog(Backend backend, boolean addsExtension) {
        this.backend = backend;
        this.addsExtension = addsExtension;
    }

    /** Gives each name to the backend as it is. */
    public static Catalog of(Backend backend) {
        return new BackendCatalog(backend, false);
    }

    /** Opens encrypted files without decrypting them, by the names of {@link EncryptedNames#resolve}. */
    public static Catalog ofCiphertext(Backend store) {
        return new BackendCatalog(store, true);
    }

    @Override
    public @Nullable OpenFile open(String name) throws IOException {
        if (Names.fault(name) != null || Names.isTooLong(name)) return null;
        try {
            return backend.open(addsExtension ? EncryptedNames.resolve(backend, name) : name);
        } catch (NoSuchFileException | ForbiddenNameException absent) {
            return null;
        } catch (SieveException | AccessDeniedException e) {
            throw e;
        } catch (IOException e) {
            FileInfo found = backend.stat(name);
            if (found != null && !found.isFile()) return null;
            throw e;
        }
    }

    /** A walk has no order, so this keeps the best page so far and enters only the folders that could improve it. */
    @Override
    public List<Entry> list(String after, int limit) throws IOException {
        NavigableMap<String, Entry> page = new TreeMap<>(Names::compare);
        try (Backend view = backend.within("", Cancellation.NEVER);
                TreeWalker walker = new TreeWalker(view)) {
            walker.enter("");
            for (Backend.Child child = walker.next(); child != null; child = walker.next()) {
                if (child.failure() instanceof SieveException lost) throw lost;
                String name = child.name();
                FileInfo info = child.info();
                if (info == null || Names.fault(name) != null) continue;
                if (page.size() == limit && Names.compare(name, page.lastKey()) > 0) continue;
                if (info.isFile() && Names.compare(name, after) > 0) {
                    page.put(name, new Entry(name, info.size(), info.modified()));
                    if (page.size() > limit) page.pollLastEntry();
                } else if (info.isFolder() && (after.startsWith(name + "/") || Names.compare(name + "/", after) > 0)) {
                    enterIfReadable(walker, name);
                }
            }
        }
        return List.copyOf(page.values());
    }

    private static void enterIfReadable(TreeWalker walker, String folder) throws IOException {
        try {
            walker.enter(folder);
        } catch (AccessDeniedException | NoSuchFileException | ForbiddenNameException closedOrGone) {
            // A folder such as lost+found must not hide the rest.
        }
    }
}
