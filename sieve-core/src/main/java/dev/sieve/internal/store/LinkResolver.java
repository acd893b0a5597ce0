package dev.sieve.internal.store;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Follows links by reading them, so the system never follows one. The result is an ordinary name in the backend, and
 * a link that is swapped in afterwards is refused like any other.
 */
final class LinkResolver {
    /** Linux has the same limit. */
    private static final int MAX_LINKS = 40;

    private LinkResolver() {}

    /** Implements {@link Backend#resolve} for a backend that no path may leave. */
    static String resolve(Backend backend, String folder, String path) throws IOException {
        Deque<String> rest = new ArrayDeque<>();
        prepend(path, rest);
        String reached = folder;
        int links = 0;
        while (!rest.isEmpty()) {
            String part = rest.pop();
            if (part.isEmpty() || part.equals(".")) continue;
            if (part.equals("..")) {
                if (reached.isEmpty()) throw outside();
                reached = Names.parent(reached);
                continue;
            }
            String next = Names.join(reached, part);
            String fault = Names.fault(next);
            if (fault != null) throw new ForbiddenNameException(fault);
            FileInfo found = backend.stat(next);
            if (found == null) throw new NoSuchFileException(null);
            if (!found.isLink()) reached = next;
            else if (++links > MAX_LINKS) throw new IOException("it leads through over " + MAX_LINKS + " links");
            else prepend(found.target(), rest);
        }
        return reached;
    }

    private static void prepend(String path, Deque<String> rest) throws ForbiddenNameException {
        if (path.startsWith("/")) throw outside();
        String[] parts = Names.parts(path);
        for (int i = parts.length - 1; i >= 0; i--) rest.push(parts[i]);
    }

    private static ForbiddenNameException outside() {
        return new ForbiddenNameException("it is absolute or leads out of the served folder");
    }
}
