package dev.sieve.server.internal.http;

import java.io.IOException;

/** What an {@link HttpServer} serves. */
@FunctionalInterface
public interface Site {
    /** Answers a GET or a HEAD. It may block: many threads call it, and none of them serves another client meanwhile. */
    Reply answer(Request request) throws IOException;

    /** Returns what the log may say was asked for. */
    default String describe(Request request) {
        return request.path();
    }
}
