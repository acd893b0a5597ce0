package dev.sieve.internal.store;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Walks a backend depth first, an entry at a time, and holds only the way down. The caller decides which folders to
 * enter. It is for one thread at a time, and is quickest on a view from {@link Backend#within}.
 */
public final class TreeWalker implements Closeable {
    private record Level(String folder, Backend.Listing listing) {}

    private final Backend backend;
    private final Deque<Level> levels = new ArrayDeque<>();

    public TreeWalker(Backend backend) {
        this.backend = backend;
    }

    /** Starts to list a folder. Its entries come next, before the rest of the folder that was being listed. */
    public void enter(String folder) throws IOException {
        levels.push(new Level(folder, backend.list(folder)));
    }

    /**
     * Returns the next entry under its full name in the backend, or null at the end. If a listing fails midway, it
     * returns the folder's name with the failure, and then goes on in the folder above.
     */
    public Backend.@Nullable Child next() {
        for (Level level = levels.peek(); level != null; level = levels.peek()) {
            try {
                Backend.Child child = level.listing().next();
                if (child != null) {
                    return new Backend.Child(Names.join(level.folder(), child.name()), child.info(), child.failure());
                }
                leave();
            } catch (IOException e) {
                leave();
                return new Backend.Child(level.folder(), null, e);
            }
        }
        return null;
    }

    private void leave() {
        levels.pop().listing().close();
    }

    @Override
    public void close() {
        while (!levels.isEmpty()) leave();
    }
}
