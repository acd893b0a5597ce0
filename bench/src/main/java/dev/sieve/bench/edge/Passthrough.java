package dev.sieve.bench.edge;

import dev.sieve.http.internal.server.Reply;
import dev.sieve.http.internal.server.Site;
import dev.sieve.internal.folder.Shelf;
import java.io.IOException;

/** The baseline: files go out without a copy, and nobody is asked who they are. */
final class Passthrough implements Form {
    @Override
    public byte[] protect(byte[] plain) {
        return plain;
    }

    @Override
    public Site site(Shelf store) {
        return request -> Reply.file(request, Form.item(store, request));
    }

    @Override
    public byte[] view(String origin, String name) throws IOException {
        return Form.download(origin, name);
    }
}
