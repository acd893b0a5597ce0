package dev.sieve.server;

import dev.sieve.SieveException;
import dev.sieve.internal.protocol.Request;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.Names;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/**
 * Clears abandoned partial files away for a session over ssh. That is too short to walk a whole store, as a server
 * does, so it sweeps each folder that it stores into, once.
 */
final class Sweeper {
    private static final int MAX_REMEMBERED_FOLDERS = 20_000;

    private final Duration keepPartial;
    private final Set<Path> swept = new HashSet<>();

    Sweeper(Duration keepPartial) {
        this.keepPartial = keepPartial;
    }

    synchronized void sweep(Backend backend, String folder) {
        Path local = backend.localPath(folder);
        if (local == null) return;
        if (swept.size() == MAX_REMEMBERED_FOLDERS) swept.clear();
        if (swept.add(local)) backend.sweep(folder, 1, keepPartial);
    }

    /** Sweeps the request's own folder, which need not be among those that it sent. A database is swept as a whole. */
    synchronized void sweepAfter(Backend backend, Request.Put put) throws SieveException {
        if (put.dryRun()) return;
        String place = Names.normalise(put.path());
        if (backend.localPath(place) != null) {
            sweep(backend, put.single() && !Names.meansContents(put.path()) ? Names.parent(place) : place);
        } else if (swept.add(Path.of(""))) {
            backend.sweep("", Integer.MAX_VALUE, keepPartial);
        }
    }
}
