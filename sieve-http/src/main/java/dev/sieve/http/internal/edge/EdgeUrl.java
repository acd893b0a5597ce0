package dev.sieve.http.internal.edge;

import dev.sieve.SieveException;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.text.RawText;
import dev.sieve.internal.text.Remedy;
import dev.sieve.internal.text.UrlNames;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A place on an edge, as someone typed it. All after the host is a name, with or without escapes.
 *
 * @param origin the scheme, host and port
 * @param name decoded, with no slash at either end; empty for the whole edge
 */
public record EdgeUrl(String origin, String name) {
    private static final int MAX_PORT = 0xffff;
    private static final Pattern URL =
            Pattern.compile("(?is)(https?)://([a-z0-9._-]+|\\[[0-9a-f:.]+])(?::(\\d{1,5}))?(?:/(.*))?");

    /** Refuses plain HTTP beyond loopback, where it would show the credential to the network. */
    public static EdgeUrl parse(String text) throws SieveException {
        Matcher url = URL.matcher(text);
        if (!url.matches() || (url.group(3) != null && Integer.parseInt(url.group(3)) > MAX_PORT)) {
            // It is not quoted, as it may hold a password.
            throw usage("the URL is not of the form https://HOST:PORT/NAME; start with what the edge printed");
        }
        String scheme = url.group(1).toLowerCase(Locale.ROOT);
        String host = url.group(2);
        if (scheme.equals("http") && !isLoopback(host)) {
            throw usage("plain HTTP is only for localhost; use https://" + host + ", " + Remedy.TRUST_PRIVATE_CA);
        }
        String origin = scheme + "://" + host + (url.group(3) == null ? "" : ":" + url.group(3));
        try {
            var unused = new URI(origin).parseServerAuthority();
        } catch (URISyntaxException e) {
            throw usage(host + " is not a valid host; use an address, or a name of letters, digits, dots and hyphens");
        }
        String path = url.group(4) == null ? "" : UrlNames.decode(RawText.encode(url.group(4)));
        return new EdgeUrl(origin, Names.normalise(path.replaceFirst("^/+", "")));
    }

    /** No name server is asked, since it could answer otherwise the next time. */
    private static boolean isLoopback(String host) {
        InetAddress address = NetUtil.createInetAddressFromIpAddressString(host);
        return address == null ? host.equalsIgnoreCase("localhost") : address.isLoopbackAddress();
    }

    private static SieveException usage(String message) {
        return new SieveException(SieveException.Kind.USAGE, message);
    }
}
