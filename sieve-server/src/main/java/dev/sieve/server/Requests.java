package dev.sieve.server;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.TransferListener;
import dev.sieve.internal.filter.Excludes;
import dev.sieve.internal.mark.Marker;
import dev.sieve.internal.protocol.Declaration;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.protocol.Feature;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Request;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.text.Remedy;
import dev.sieve.internal.transfer.ChannelSupply;
import dev.sieve.internal.transfer.Destination;
import dev.sieve.internal.transfer.Meter;
import dev.sieve.internal.transfer.ReceiveListener;
import dev.sieve.internal.transfer.Receiver;
import dev.sieve.internal.transfer.Root;
import dev.sieve.internal.transfer.SendOptions;
import dev.sieve.internal.transfer.Sender;
import dev.sieve.internal.transfer.SessionDriver;
import dev.sieve.internal.transfer.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;

/** Carries out one client's requests, with the same sender and receiver that a client uses. */
record Requests(
        ServerOptions options, ServerListener.Client client, Link link, SessionDriver driver, SessionEvents events) {
    void put(Request.Put request, Runnable onStream) throws SieveException {
        options.requirements().check(link);
        Declaration declared = link.views().declaration();
        String session = link.has(Feature.VIEW) ? HexFormat.of().formatHex(link.sessionId()) : "";
        String marking = declared == null ? "" : declared.marking();
        String policy = declared == null ? "" : declared.policy();
        try (Backend home = home(options.incoming())) {
            ReceiveListener listener = new ReceiveListener() {
                @Override
                public void onEntry(Entry entry, String place, FileResult result, long document, String clearSha256) {
                    if (request.dryRun()) return;
                    boolean stored = entry.hasContent() && result.outcome() == FileResult.Outcome.STORED;
                    String name =
                            Names.join(options.homeOf(client), entry.hasContent() ? home.storedName(place) : place);
                    Path file = stored ? home.localPath(place) : null;
                    ServerListener.Evidence evidence =
                            new ServerListener.Evidence(session, document, clearSha256, marking, policy);
                    events.tell(listener -> listener.onReceived(client, result.withPath(name), file, evidence));
                }

                @Override
                public void onRemoved(String storedName) {
                    if (!request.dryRun())
                        events.tell(
                                listener -> listener.onDeleted(client, Names.join(options.homeOf(client), storedName)));
                }
            };
            Destination destination = new Destination(home, request, options.storing(), options.sweeper(home));
            Receiver.Screen screen = entry -> {
                if (entry.kind() == Entry.Kind.STREAM) onStream.run();
                return null;
            };
            driver.run(new Receiver(link, driver, screen, destination, listener, new Meter()));
        }
    }

    void get(Request.Get request) throws SieveException {
        if (!options.allowGet()) {
            throw new SieveException(
                    SieveException.Kind.REFUSED,
                    "this server does not allow get and ls; ask its admin " + Remedy.ALLOW_GET);
        }
        // Text travels clear only if the client has opened plain channels for it, and our own marking allows it.
        Declaration declared = link.views().declaration();
        boolean views = link.has(Feature.VIEW);
        boolean clear = request.plainChannels() > 0 && (!views || (declared != null && declared.allowClear()));
        Marker marker = clear ? options.marker() : Marker.allSecret();
        SendOptions sending = new SendOptions(
                        marker,
                        request.split(),
                        request.checksum(),
                        request.compress(),
                        false,
                        request.bytesPerSecond(),
                        "",
                        request.rules())
                .withView(views, declared != null && declared.clearNames());
        ChannelSupply channels = new ChannelSupply.Fixed(request.secureChannels(), request.plainChannels());
        TransferListener listener = new TransferListener() {
            @Override
            public void onFile(FileResult result) {
                events.tell(listener -> listener.onServed(client, result));
            }
        };
        Excludes excludes = excludes(request);
        List<Root> roots = Root.served(request.paths(), request.listed());
        if (!link.has(Feature.LISTED_NAMES)) roots.removeIf(root -> hasExcludedParent(root.name(), excludes));
        try (Backend home = home(options.stored());
                Source source = new Source(roots, folder -> home, excludes, request.recursive(), link::checkAlive)
                        .preserving(request.rules().preserve())) {
            driver.run(new Sender(link, driver, channels, source, null, sending, listener, new Meter()));
        }
    }

    /** Returns a view of the folder to which the client is confined, and makes that if need be. */
    private Backend home(Backend backend) throws SieveException {
        String home = options.homeOf(client);
        try {
            if (!home.isEmpty()) backend.makeFolder(home);
        } catch (IOException e) {
            throw new SieveException(
                    SieveException.Kind.STORAGE, "cannot make the folder " + home + ": " + Causes.of(e), e);
        }
        return backend.within(home, link::checkAlive);
    }

    private static boolean hasExcludedParent(String name, Excludes excludes) {
        String parent = Names.parent(name);
        return !parent.isEmpty() && (excludes.matches(parent, true) || hasExcludedParent(parent, excludes));
    }

    private static Excludes excludes(Request.Get request) throws SieveException {
        try {
            return Excludes.of(request.excludes());
        } catch (IllegalArgumentException e) {
            throw Faults.violation(Causes.of(e));
        }
    }
}
