package dev.sieve.http.internal.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sieve.internal.text.UrlNames;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpVersion;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A GET or a HEAD. All of it is a stranger's text. */
public final class Request {
    private static final String HOST = "(?:\\[[\\w:.%~-]+]|[\\w.%~!$&'()*+,;=-]+)(?::\\d*)?";
    private static final Pattern HOST_HEADER = Pattern.compile("(?:" + HOST + ")?");
    private static final Pattern ABSOLUTE_FORM = Pattern.compile("(?is)https?://(" + HOST + ")(?:/|(?=\\?)|$)(.*)");

    private final HttpRequest head;
    private final @Nullable String host;
    private final String path;
    private final String query;

    Request(HttpRequest head) {
        this.head = head;
        Matcher absolute = ABSOLUTE_FORM.matcher(head.uri());
        boolean isAbsolute = absolute.matches();
        host = isAbsolute ? absolute.group(1) : head.headers().get(HttpHeaderNames.HOST);
        String target = isAbsolute ? "/" + absolute.group(2) : head.uri();
        int mark = target.indexOf('?');
        path = decode(mark < 0 ? target : target.substring(0, mark));
        query = mark < 0 ? "" : target.substring(mark + 1);
    }

    /** Returns the host and port that the client asked for. A target in absolute form overrides the Host header. */
    public @Nullable String host() {
        return host;
    }

    /** Applies RFC 9112, section 3.2, which lets only HTTP/1.0 leave the header out. */
    boolean hasValidHost() {
        List<String> hosts = head.headers().getAll(HttpHeaderNames.HOST);
        if (hosts.isEmpty()) return head.protocolVersion().equals(HttpVersion.HTTP_1_0);
        return hosts.size() == 1 && HOST_HEADER.matcher(hosts.get(0)).matches();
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
