package dev.sieve.vault.internal.store;

import dev.sieve.SieveException;
import dev.sieve.internal.store.Names;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the files of one offer. A sender offers names nearly in order, so one query for the next names saves a round
 * trip for each. It asks for twice as many as the last query's answer served, so scattered names waste little.
 */
final class Lookahead {
    private static final int MAX_NAMES = 256;

    private final Bucket bucket;

    /** The name from which {@code files} lists all that there are, or null if nothing is known. */
    private @Nullable String first;

    private List<GridFile> files = List.of();
    private boolean reachesEnd;
    private int served = 1;

    Lookahead(Bucket bucket) {
        this.bucket = bucket;
    }

    @Nullable
    GridFile find(String name) throws SieveException {
        if (!covers(name)) {
            int wanted = Math.min(MAX_NAMES, 2 * served);
            files = bucket.from(name, wanted);
            first = name;
            reachesEnd = files.size() < wanted;
            served = 0;
        }
        served++;
        for (GridFile file : files) {
            if (file.name().equals(name)) return file;
        }
        return null;
    }

    private boolean covers(String name) {
        return first != null
                && Names.compare(first, name) <= 0
                && (reachesEnd
                        || Names.compare(name, files.get(files.size() - 1).name()) <= 0);
    }

    /** Others write too, so what was seen counts only for the offer in hand. */
    void forget() {
        first = null;
    }
}
