package dev.sieve.bench;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A temporary folder that is deleted with all in it, at the latest when the JVM ends. */
public final class Scratch implements Closeable {
    private static final Path SHARED_MEMORY = Path.of("/dev/shm");

    private final Path path;

    public Scratch(Path parent) throws IOException {
        path = Files.createTempDirectory(parent, "sieve-bench").toRealPath();
        Cleanup.register(this);
    }

    /** Returns a folder in tmpfs where there is one, and otherwise the usual one for temporary files. */
    public static Path memory() {
        return Files.isWritable(SHARED_MEMORY) ? SHARED_MEMORY : Path.of(System.getProperty("java.io.tmpdir"));
    }

    public Path path() {
        return path;
    }

    /** Returns a folder in this one, which it makes if need be. */
    public Path folder(String name) throws IOException {
        return Files.createDirectories(path.resolve(name));
    }

    /** Deletes all that is in a folder. */
    public static void empty(Path folder) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            for (Path each : all.skip(1).sorted(Comparator.reverseOrder()).toList()) Files.deleteIfExists(each);
        }
    }

    @Override
    public synchronized void close() throws IOException {
        Cleanup.forget(this);
        if (!Files.exists(path)) return;
        empty(path);
        Files.delete(path);
    }
}
