package dev.sieve.stores.internal;

import dev.sieve.SieveException;
import dev.sieve.internal.store.Names;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds files by name. A transfer asks for names nearly in order, so one query for the next names saves a round trip
 * for each. A query asks for twice as many as were used of the last answer, so scattered names waste little.
 */
final class Lookahead {
    private static final int MIN_NAMES = 16;
    private static final int MAX_NAMES = 256;

    private final Bucket bucket;

    /** The name from which {@code files} lists all that there are, or null if nothing is known. */
    private @Nullable String first;

    private List<GridFile> files = List.of();
    private boolean reachesEnd;
    private int wanted = 1;

    Lookahead(Bucket bucket) {
        this.bucket = bucket;
    }

    @Nullable
    GridFile find(String name) throws SieveException {
        GridFile file = Bucket.admits(name) ? ceiling(name) : null;
        return file != null && file.name().equals(name) ? file : null;
    }

    /** Returns the first file whose name is not before this one. */
    synchronized @Nullable GridFile ceiling(String name) throws SieveException {
        if (!covers(name)) {
            files = bucket.from(name, wanted);
            first = name;
            reachesEnd = files.size() < wanted;
            wanted = MIN_NAMES;
        }
        for (int i = 0; i < files.size(); i++) {
            if (Names.compare(files.get(i).name(), name) < 0) continue;
            wanted = Math.max(wanted, Math.min(MAX_NAMES, 2 * (i + 1)));
            return files.get(i);
        }
        return null;
    }

    private boolean covers(String name) {
        return first != null
                && Names.compare(first, name) <= 0
                && (reachesEnd
                        || Names.compare(name, files.get(files.size() - 1).name()) <= 0);
    }

    synchronized void forget() {
        first = null;
    }
}
