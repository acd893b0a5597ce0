package dev.sieve.internal.folder;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/** Sweeps each folder of a transfer once. A long list takes many requests, and every one may offer the same folder. */
final class Sweeper {
    private static final int MAX_REMEMBERED = 20_000;

    private final Duration keepPartial;
    private final Set<Path> swept = new HashSet<>();

    Sweeper(Duration keepPartial) {
        this.keepPartial = keepPartial;
    }

    synchronized void sweep(Path folder) {
        if (swept.size() == MAX_REMEMBERED) swept.clear();
        if (swept.add(folder)) TempFiles.sweep(folder, 1, keepPartial);
    }
}
