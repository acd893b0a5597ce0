package dev.sieve.http.internal.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sieve.internal.text.UrlNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A GET or a HEAD. All of it is a stranger's text. */
public final class Request {
    private final HttpRequest head;
    private final String path;
    private final String query;

    Request(HttpRequest head) {
        this.head = head;
        String target = head.uri();
        int mark = target.indexOf('?');
        path = decode(mark < 0 ? target : target.substring(0, mark));
        query = mark < 0 ? "" : target.substring(mark + 1);
    }

    /** Returns the decoded path. It starts with a slash, and may hold {@code ..} or anything else. */
    public String path() {
        return path;
    }

    /** Returns the decoded value of a parameter in the query, or nothing. */
    public String parameter(String name) {
        for (String pair : query.split("&", -1)) {
            if (pair.startsWith(name + "=")) return decode(pair.substring(name.length() + 1));
        }
        return "";
    }

    /** Returns a header. Repeats are joined by commas, so that none is silently preferred. */
    public @Nullable String header(String name) {
        List<String> values = head.headers().getAll(name);
        return values.isEmpty() ? null : values.size() == 1 ? values.get(0) : String.join(",", values);
    }

    boolean wantsBody() {
        return !head.method().equals(HttpMethod.HEAD);
    }

    /** Netty gives each byte as one character. */
    private static String decode(String text) {
        return UrlNames.decode(text.getBytes(ISO_8859_1));
    }
}
