package dev.sieve.vault.internal.view;

import dev.sieve.internal.folder.Shelf;
import dev.sieve.vault.internal.file.Suite;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is sent as NAME is stored as NAME.age or NAME.sieve. Readers may use either name. */
public final class SealedNames {
    private static final List<String> EXTENSIONS =
            Stream.of(Suite.values()).map(Suite::extension).distinct().toList();

    private SealedNames() {}

    public static String withoutExtension(String stored) {
        for (String extension : EXTENSIONS) {
            if (stored.endsWith(extension) && !stored.endsWith("/" + extension) && !stored.equals(extension)) {
                return stored.substring(0, stored.length() - extension.length());
            }
        }
        return stored;
    }

    /** Opens the name with an extension, the newer if a change of cipher has left both; failing that, as it is. */
    public static Shelf.@Nullable Item open(Shelf store, String name) throws IOException {
        Shelf.Item newest = null;
        try {
            for (String extension : EXTENSIONS) {
                Shelf.Item found = store.open(name + extension);
                if (found == null) continue;
                Shelf.Item older = found;
                if (newest == null || found.modified().isAfter(newest.modified())) {
                    older = newest;
                    newest = found;
                }
                if (older != null) older.close();
            }
        } catch (IOException | RuntimeException e) {
            if (newest != null) newest.close();
            throw e;
        }
        return newest != null ? newest : store.open(name);
    }
}
