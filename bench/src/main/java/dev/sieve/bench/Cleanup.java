package dev.sieve.bench;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;

/** Closes, newest first, what an interrupted run leaves open: servers, and gigabytes of tmpfs. */
public final class Cleanup {
    private static final Deque<Closeable> OPEN = new ConcurrentLinkedDeque<>();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(Cleanup::closeAll));
    }

    private Cleanup() {}

    public static void register(Closeable resource) {
        OPEN.push(resource);
    }

    public static void forget(Closeable resource) {
        OPEN.remove(resource);
    }

    private static void closeAll() {
        for (Closeable resource = OPEN.poll(); resource != null; resource = OPEN.poll()) {
            try {
                resource.close();
            } catch (IOException | UncheckedIOException e) {
                System.err.println("bench: cannot clean up: " + e);
            }
        }
    }
}
