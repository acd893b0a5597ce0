package dev.sieve.bench.edge;

import dev.sieve.http.internal.server.Reply;
import dev.sieve.http.internal.server.Site;
import dev.sieve.internal.store.Backend;
import java.io.IOException;

/** The baseline: files go out without a copy, and nobody is asked who they are. */
final class Passthrough implements Form {
    @Override
    public byte[] protect(byte[] plain) {
        return plain;
    }

    @Override
    public Site site(Backend store) {
        return request -> Reply.file(request, Form.file(store, request));
    }

    @Override
    public byte[] view(String origin, String name) throws IOException {
        return Form.download(origin, name);
    }
}
