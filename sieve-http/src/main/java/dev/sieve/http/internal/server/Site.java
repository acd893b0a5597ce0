package dev.sieve.http.internal.server;

import java.io.IOException;

/** What an {@link HttpServer} serves. */
@FunctionalInterface
public interface Site {
    /** Answers a GET or a HEAD. It may block: many threads call it, and none of them serves another client meanwhile. */
    Reply answer(Request request) throws IOException;

    /** Says whether anyone may see its requests and replies, so that it needs no TLS on a network. */
    default boolean isPublic() {
        return false;
    }

    /** Returns what the log may say was asked for. */
    default String describe(Request request) {
        return request.path();
    }
}
