package dev.sieve.server;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.TransferListener;
import dev.sieve.internal.filter.Excludes;
import dev.sieve.internal.folder.Root;
import dev.sieve.internal.mark.Marker;
import dev.sieve.internal.mark.UniformMarker;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Request;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.transfer.ChannelSupply;
import dev.sieve.internal.transfer.Meter;
import dev.sieve.internal.transfer.SendOptions;
import dev.sieve.internal.transfer.Sender;
import dev.sieve.internal.transfer.Source;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Sends what a client asks for, with the pipeline that a client sends with. */
record GetHandler(ServerOptions options, ServerListener.Client client, Link link, Request.Get request)
        implements ChannelSupply, TransferListener {

    void run() throws SieveException {
        if (!options.allowGet()) {
            throw new SieveException(
                    SieveException.Kind.REFUSED, "get and ls are off; ask its admin to serve with --allow-get");
        }
        // Text travels clear only if the client has opened plain channels for it, and our own marking allows it.
        Marker marker = request.plainChannels() > 0 ? options.marker() : UniformMarker.ALL_SECRET;
        SendOptions sending = new SendOptions(
                marker, request.split(), request.checksum(), request.compress(), false, request.bytesPerSecond(), "");
        try (Source source =
                options.depot().send(options.homeOf(client), roots(), excludes(), request.recursive(), link)) {
            new Sender(link, this, source, sending, this, new Meter()).run();
        }
    }

    private List<Root> roots() throws SieveException {
        if (!request.listed().isEmpty() && request.paths().size() != 1)
            throw Faults.violation("a list of no one folder");
        List<Root> roots = new ArrayList<>();
        for (String path : request.paths()) {
            Root root = Root.served(Path.of(""), path);
            if (request.listed().isEmpty()) roots.add(root);
            for (String line : request.listed()) roots.add(root.listed(line));
        }
        return roots;
    }

    private Excludes excludes() throws SieveException {
        try {
            return Excludes.of(request.excludes());
        } catch (IllegalArgumentException e) {
            throw Faults.violation(Causes.of(e));
        }
    }

    @Override
    public int secureChannels() {
        return request.secureChannels();
    }

    @Override
    public int plainChannels() {
        return request.plainChannels();
    }

    @Override
    public void onFile(FileResult result) {
        options.listener().onServed(client, result);
    }
}
