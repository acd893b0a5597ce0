package dev.sieve.client;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveException;
import dev.sieve.internal.protocol.MirrorRules;
import dev.sieve.internal.protocol.Request;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.DiskBackend;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.RawPaths;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.transfer.Destination;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/** Where a get stores. Unlike a peer's names, the operator's own path may lead anywhere, through links too. */
final class LocalTarget {
    private static final Duration KEEP_PARTIAL = Duration.ofDays(7);
    private static final int MAX_REMEMBERED_FOLDERS = 20_000;

    private final Backend root;
    private final Request.Put placement;

    /** A long list takes many requests, and every one may offer the same folder. */
    private final Set<String> swept = new HashSet<>();

    LocalTarget(Path local, boolean single, boolean dryRun, MirrorRules mirror) throws SieveException {
        // The part that exists is the backend's root, and the rest is made inside it.
        Path existing = local.toAbsolutePath();
        String rest = "";
        while (!Files.isDirectory(existing) && existing.getParent() != null) {
            rest = Names.join(RawPaths.text(requireNonNull(existing.getFileName())), rest);
            existing = existing.getParent();
        }
        try {
            root = DiskBackend.at(existing.toRealPath());
        } catch (IOException e) {
            throw new SieveException(SieveException.Kind.STORAGE, "cannot use " + local + ": " + Causes.of(e), e);
        }
        placement = new Request.Put(rest, single, dryRun, mirror);
    }

    void receive(Download download, ClientSession session, Destination.Rules rules, Tally tally) throws SieveException {
        try (Backend view = root.within("", session.link()::checkAlive)) {
            download.run(session, new Destination(download.feeding(view), placement, rules, this::sweep), tally);
        }
    }

    /** Clears away what earlier gets abandoned in the destination itself, or beside it if it is a file. */
    void sweep() {
        if (placement.dryRun()) return;
        boolean folder = Files.isDirectory(requireNonNull(root.localPath(placement.path())));
        sweep(folder ? placement.path() : "");
    }

    /** A client has no folder of its own to watch over, so it sweeps each folder that it receives, once. */
    private void sweep(String folder) {
        if (swept.size() == MAX_REMEMBERED_FOLDERS) swept.clear();
        if (swept.add(folder)) root.sweep(folder, 1, KEEP_PARTIAL);
    }
}
