package dev.sieve.http.internal.player;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sieve.http.internal.server.Reply;
import dev.sieve.http.internal.server.Request;
import dev.sieve.http.internal.server.Site;
import dev.sieve.internal.store.OpenFile;
import dev.sieve.vault.internal.backend.EncryptedNames;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;

/**
 * Plaintext for a browser or a player. Whoever knows the random path can read every file. Other users of the machine
 * and pages in the browser cannot guess it, and no file can run as a page and pass it on.
 */
public final class PlayerSite implements Site {
    private static final int SECRET_BYTES = 16;
    private static final String POLICY =
            "default-src 'none'; media-src 'self'; img-src 'self'; style-src 'unsafe-inline'; frame-ancestors 'none'";

    private final Catalog catalog;
    private final boolean anyHost;
    private final String root;

    /**
     * Draws a new path.
     *
     * @param anyHost true under TLS, where the browser checks the host's name against the certificate
     */
    public PlayerSite(Catalog catalog, boolean anyHost) {
        this.catalog = catalog;
        this.anyHost = anyHost;
        byte[] secret = new byte[SECRET_BYTES];
        new SecureRandom().nextBytes(secret);
        root = "/" + HexFormat.of().formatHex(secret);
    }

    /** Returns the secret path of the index, with no slash after it. */
    public String root() {
        return root;
    }

    @Override
    public Reply answer(Request request) throws IOException {
        String host = request.host();
        if (host == null) return Reply.message(400, "this server needs a Host header");
        if (!anyHost && !cannotBeRebound(host)) {
            return Reply.message(403, "this server answers only to localhost or an address; use the URL it printed");
        }
        String path = request.path();
        String start = path.substring(0, Math.min(root.length(), path.length()));
        if (!MessageDigest.isEqual(start.getBytes(UTF_8), root.getBytes(UTF_8))) {
            return Reply.message(
                    404, "nothing is here; use the URL that the server printed, which is new at each start");
        }
        return under(path.substring(root.length()), request)
                .with("Content-Security-Policy", POLICY)
                .with("Referrer-Policy", "no-referrer");
    }

    @Override
    public String describe(Request request) {
        String path = request.path();
        return path.length() > root.length() + 1 ? path.substring(root.length() + 1) : "the index";
    }

    private Reply under(String path, Request request) throws IOException {
        if (path.isEmpty())
            return Reply.message(302, "the index ends in a slash").with("Location", root + "/");
        if (path.equals("/")) return Reply.text(200, "text/html", IndexPage.of(catalog, request.parameter("after")));
        String name = path.substring(1);
        OpenFile file = path.startsWith("/") ? catalog.open(name) : null;
        if (file == null) return Reply.message(404, "there is no such file; the index lists them");
        String type = MediaTypes.of(EncryptedNames.withoutExtension(name));
        return Reply.file(request, file)
                .with("Content-Type", type)
                .with("Content-Disposition", MediaTypes.isInline(type) ? "inline" : "attachment");
    }

    /** A page can point its own name at loopback, and then read from here. The port may be that of a tunnel. */
    private static boolean cannotBeRebound(String header) {
        int colon = header.lastIndexOf(':');
        boolean hasPort = colon > header.lastIndexOf(']');
        String host = hasPort ? header.substring(0, colon) : header;
        return host.equalsIgnoreCase("localhost")
                || NetUtil.isValidIpV4Address(host)
                || NetUtil.isValidIpV6Address(host);
    }
}
