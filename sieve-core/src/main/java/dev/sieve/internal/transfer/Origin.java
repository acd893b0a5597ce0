package dev.sieve.internal.transfer;

import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.FileInfo;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The folder in which a root's items are found.
 *
 * @param info null where the backend has no such folder, as for a stream
 * @param walked false if it merely holds a file that was named on its own
 * @param settled says whether a file may be sent under a name in this state
 */
record Origin(
        Backend backend, String path, @Nullable FileInfo info, boolean walked, BiPredicate<String, FileInfo> settled) {
    /** Says that a name has gone, and not merely because this whole folder was moved or its drive unmounted. */
    boolean hasLost(String name) {
        try {
            FileInfo folder = backend.stat(path);
            return folder != null && info != null && folder.isSameFile(info) && backend.stat(name) == null;
        } catch (IOException cannotTell) {
            return false;
        }
    }

    /** Returns what to report for a name that was found and then could not be read. */
    IOException explain(String name, IOException failure) {
        return failure instanceof NoSuchFileException && hasLost(name)
                ? new PassedOverException(Source.VANISHED)
                : failure;
    }

    void checkSettled(String name, FileInfo state) throws PassedOverException {
        if (!settled.test(name, state)) throw new PassedOverException(Source.UNSETTLED);
    }
}
