package dev.sieve.server;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.TransferListener;
import dev.sieve.internal.folder.Depot;
import dev.sieve.internal.folder.Seal;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Request;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.transfer.Meter;
import dev.sieve.internal.transfer.Receiver;
import java.nio.file.Path;

/** Stores what a client sends. */
record PutHandler(ServerOptions options, ServerListener.Client client) {
    void run(Link link, Request.Put request) throws SieveException {
        String home = options.homeOf(client);
        Seal seal = options.sealing() == null ? null : options.sealing().during(link);
        Depot.Inbox store = options.depot().receive(home, request, options.storing(), seal);
        TransferListener listener = new TransferListener() {
            @Override
            public void onFile(FileResult result) {
                if (request.dryRun()) return;
                String place = store.placeOf(result.path());
                Path stored = result.outcome() == FileResult.Outcome.STORED ? store.fileAt(place) : null;
                options.listener().onReceived(client, result.withPath(Names.join(home, place)), stored);
            }
        };
        new Receiver(link, store, listener, new Meter()).run();
    }
}
