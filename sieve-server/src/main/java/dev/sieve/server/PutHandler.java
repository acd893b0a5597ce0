package dev.sieve.server;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.TransferListener;
import dev.sieve.internal.folder.FolderStore;
import dev.sieve.internal.folder.Names;
import dev.sieve.internal.folder.RawPaths;
import dev.sieve.internal.link.Link;
import dev.sieve.internal.pipeline.Meter;
import dev.sieve.internal.pipeline.Receiver;
import dev.sieve.internal.wire.Request;
import java.nio.file.Files;
import java.nio.file.Path;

/** Stores what a client sends. */
record PutHandler(ServerOptions options, ServerListener.Client client) {
    void run(Link link, Request.Put request) throws SieveException {
        Path home = options.homeOf(client);
        String homeName = options.perClient() ? client.name() : "";
        FolderStore store = new FolderStore(home, request, options.storing());
        TransferListener listener = new TransferListener() {
            @Override
            public void onFile(FileResult result) {
                if (request.dryRun()) return;
                String place = store.placeOf(result.path());
                Path path = result.outcome() == FileResult.Outcome.STORED ? home.resolve(RawPaths.of(place)) : null;
                Path stored = path != null && Files.isRegularFile(path, NOFOLLOW_LINKS) ? path : null;
                options.listener().onReceived(client, result.withPath(Names.join(homeName, place)), stored);
            }
        };
        new Receiver(link, store, listener, new Meter()).run();
    }
}
