package dev.sieve.vault.internal.backend;

import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.Names;
import dev.sieve.vault.internal.file.Suite;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is sent as NAME is stored as NAME.age or NAME.sieve. Readers may use either name. */
public final class EncryptedNames {
    public static final List<String> EXTENSIONS =
            Stream.of(Suite.values()).map(Suite::extension).distinct().toList();

    private EncryptedNames() {}

    public static String withoutExtension(String stored) {
        for (String extension : EXTENSIONS) {
            if (hasExtension(stored, extension)) return stored.substring(0, stored.length() - extension.length());
        }
        return stored;
    }

    static boolean hasExtension(String stored, String extension) {
        return stored.endsWith(extension) && !Names.last(stored).equals(extension);
    }

    /**
     * Returns the stored name that a reader means. That is the name with an extension, and the newer file if a change of
     * cipher has left both. If there is neither, it is the name as it is.
     */
    public static String resolve(Backend store, String name) throws IOException {
        String stored = name;
        FileInfo newest = null;
        for (String extension : EXTENSIONS) {
            FileInfo found = fileAt(store, name, extension);
            if (found != null && (newest == null || found.modified().isAfter(newest.modified()))) {
                newest = found;
                stored = name + extension;
            }
        }
        return stored;
    }

    static @Nullable FileInfo fileAt(Backend store, String name, String extension) throws IOException {
        FileInfo found = name.isEmpty() || Names.isTooLong(name + extension) ? null : store.stat(name + extension);
        return found != null && found.isFile() ? found : null;
    }
}
