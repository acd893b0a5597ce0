package dev.sieve.bench.edge;

import dev.sieve.http.internal.server.Request;
import dev.sieve.http.internal.server.Site;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.OpenFile;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.security.GeneralSecurityException;

/** A way from an owner through an edge to a viewer. Each of the three steps uses only that party's keys. */
interface Form extends AutoCloseable {
    /** The owner's step: returns what the edge stores. */
    byte[] protect(byte[] plain) throws IOException, GeneralSecurityException;

    /** The edge's step. */
    Site site(Backend store) throws IOException;

    /** The viewer's step. */
    byte[] view(String origin, String name) throws IOException, GeneralSecurityException;

    /** Returns the header by which the edge knows the viewer, or nothing. */
    default String authorization() {
        return "";
    }

    /** Ends the work that is left for clients who have gone, so that it does not slow the next measurement. */
    default void settle() {}

    @Override
    default void close() {}

    static byte[] download(String origin, String name) throws IOException {
        try (InputStream body = URI.create(origin + "/" + name).toURL().openStream()) {
            return body.readAllBytes();
        }
    }

    static OpenFile file(Backend store, Request request) throws IOException {
        return store.open(Names.normalise(request.path().substring(1)));
    }
}
