package dev.sieve.http.internal.edge;

import dev.sieve.SieveException;
import dev.sieve.http.internal.player.BackendCatalog;
import dev.sieve.http.internal.player.Catalog;
import dev.sieve.http.internal.server.Reply;
import dev.sieve.http.internal.server.Request;
import dev.sieve.http.internal.server.Site;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.OpenFile;
import dev.sieve.vault.internal.share.EdgeShare;
import java.io.IOException;
import java.util.List;

/** An edge over HTTP: a store's files as they are, each with its transform, for known viewers alone. */
public final class EdgeSite implements Site {
    private final Catalog store;
    private final Edge edge;

    public EdgeSite(Backend store, Edge edge) {
        this.store = BackendCatalog.ofCiphertext(store);
        this.edge = edge;
    }

    @Override
    public Reply answer(Request request) throws IOException {
        return route(request).with(EdgeProtocol.VERSION_HEADER, EdgeProtocol.VERSION);
    }

    private Reply route(Request request) throws IOException {
        EdgeShare share = edge.admit(request.header("Authorization"));
        if (share == null) {
            return Reply.message(403, "this viewer is unknown here or was revoked; ask the owner for a new grant");
        }
        String name = request.path().substring(1);
        if (request.path().endsWith("/")) return listing(name, request.parameter("after"));
        OpenFile stored = store.open(name);
        if (stored == null) return Reply.message(404, "there is no such file");
        try {
            String transform = edge.transform(share, name, stored);
            return Reply.file(request, stored).with(EdgeProtocol.TRANSFORM_HEADER, transform);
        } catch (IOException | RuntimeException e) {
            stored.close();
            if (e instanceof SieveException known && known.kind() == SieveException.Kind.INTEGRITY) {
                return Reply.message(EdgeProtocol.DAMAGED, String.valueOf(known.getMessage()));
            }
            throw e;
        }
    }

    private Reply listing(String folder, String after) throws IOException {
        List<Catalog.Entry> files = store.list(folder + after, EdgeProtocol.FILES_PER_PAGE).stream()
                .filter(file -> file.name().startsWith(folder))
                .map(file -> new Catalog.Entry(file.name().substring(folder.length()), file.size(), file.modified()))
                .toList();
        return Reply.text(200, "text/plain", EdgeProtocol.listing(files));
    }
}
