package dev.sieve.monitor.internal;

import dev.sieve.SieveException;
import dev.sieve.internal.store.OwnerOnly;
import dev.sieve.internal.text.Causes;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.concurrent.TimeUnit;

/** The folder of the views, and the limit on what it may hold. */
final class ViewFolder {
    /** What a file or a folder is taken to use beyond its bytes. */
    static final int ENTRY_BYTES = 4096;

    private static final long MEASURE_NANOS = TimeUnit.SECONDS.toNanos(10);

    final Path path;
    private final long maxBytes;
    private final MonitorListener listener;
    private long usedBytes;
    private long measuredNanos;
    private boolean keptAll = true;
    private boolean warned;

    ViewFolder(Path path, long maxBytes, MonitorListener listener) throws SieveException {
        this.path = path;
        this.maxBytes = maxBytes;
        this.listener = listener;
        try {
            if (!Files.isDirectory(path)) Files.createDirectories(path, OwnerOnly.folder());
            measure();
        } catch (IOException e) {
            throw new SieveException(
                    SieveException.Kind.STORAGE,
                    "cannot keep views in " + path + ": " + Causes.of(e) + "; name a folder that you can write to",
                    e);
        }
    }

    /** Counts bytes that are about to be written, or throws if there is no room for them. */
    synchronized void reserve(long bytes) throws IOException {
        // Whoever reads the views may have removed some.
        if (usedBytes + bytes > maxBytes && System.nanoTime() - measuredNanos > MEASURE_NANOS) measure();
        if (usedBytes + bytes > maxBytes) throw new IOException("it has reached its limit of " + maxBytes + " bytes");
        usedBytes += bytes;
    }

    /** Says that a view was given up, and that what had been written of it is gone. */
    synchronized void onLoss(IOException cause, long freedBytes) {
        usedBytes -= freedBytes;
        keptAll = false;
        if (warned) return;
        warned = true;
        listener.onNote("cannot keep a view in " + path + ": " + Causes.of(cause)
                + "; such documents are still checked and reported, so make room or raise --max-disk");
    }

    synchronized boolean keptAll() {
        return keptAll;
    }

    private void measure() throws IOException {
        usedBytes = 0;
        warned = false;
        Files.walkFileTree(path.toRealPath(), new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
                usedBytes += ENTRY_BYTES;
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                usedBytes += attributes.size() + ENTRY_BYTES;
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException removedMeanwhile) {
                return FileVisitResult.CONTINUE;
            }
        });
        measuredNanos = System.nanoTime();
    }
}
