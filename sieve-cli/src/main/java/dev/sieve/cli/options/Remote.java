package dev.sieve.cli.options;

import dev.sieve.SieveException;
import org.jspecify.annotations.Nullable;

/** A place on a server: {@code sieve://HOST:PORT/PATH}, {@code HOST:PATH}, or {@code NAME:PATH} for a named remote. */
public record Remote(HostPort server, String path) {
    private static final String SCHEME = "sieve://";

    /** Returns what stands before the colon of {@code NAME:PATH}, or null for any other form. */
    static @Nullable String nameIn(String text) {
        int colon = colonIn(text);
        return colon <= 0 || text.startsWith("://", colon) ? null : text.substring(0, colon);
    }

    /** Reads a place. The path is taken as it stands: nothing in it is a wildcard or an escape. */
    static Remote parse(String text) throws SieveException {
        if (text.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            int slash = text.indexOf('/', SCHEME.length());
            HostPort server = HostPort.parse(text.substring(SCHEME.length(), slash < 0 ? text.length() : slash));
            if (!server.host().isEmpty()) return new Remote(server, slash < 0 ? "" : text.substring(slash + 1));
        }
        String host = nameIn(text);
        if (host == null) {
            throw Usage.error("'" + text + "' is not a remote place; write HOST:PATH or sieve://HOST:PORT/PATH");
        }
        return new Remote(HostPort.parse(host), text.substring(host.length() + 1));
    }

    /** Returns a path within this place; with none, this place as a folder. */
    Remote resolve(String within) {
        if (path.isEmpty() || within.startsWith("/")) return new Remote(server, within);
        return new Remote(server, path.endsWith("/") ? path + within : path + "/" + within);
    }

    private static int colonIn(String text) {
        int colon = text.indexOf(':', text.startsWith("[") ? Math.max(0, text.indexOf(']')) : 0);
        int slash = text.indexOf('/');
        return slash >= 0 && slash < colon ? -1 : colon;
    }
}
