package dev.sieve.vault.internal.edge;

import dev.sieve.SieveException;
import dev.sieve.internal.text.UrlNames;
import dev.sieve.internal.transport.Authorities;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** A viewer's way to one edge, which it does not trust. Any thread may use it. */
public final class EdgeClient {
    private final String origin;
    private final ViewerShare share;
    private final @Nullable SSLSocketFactory privateTrust;
    private final Duration timeout;

    /**
     * Connects to nothing yet.
     *
     * @param authorities who may vouch for the edge's name; if empty, those that Java trusts
     * @param timeout for the head of each response, and for each silence after it
     */
    public EdgeClient(EdgeUrl edge, ViewerShare share, List<X509Certificate> authorities, Duration timeout)
            throws SieveException {
        origin = edge.origin();
        this.share = share;
        this.timeout = timeout;
        privateTrust =
                authorities.isEmpty() ? null : Authorities.trusting(authorities).getSocketFactory();
    }

    /** Returns null if the edge has no such file. */
    public @Nullable RemoteFile open(String name) throws IOException {
        return RemoteFile.open(this, "/" + UrlNames.encode(name));
    }

    ViewerShare share() {
        return share;
    }

    /** Returns null for 404, and throws for any other status but 200 and 206. The target is escaped already. */
    @Nullable
    Response get(String target, Map<String, String> headers) throws IOException {
        HttpURLConnection connection =
                (HttpURLConnection) URI.create(origin + target).toURL().openConnection();
        if (privateTrust != null && connection instanceof HttpsURLConnection secure) {
            secure.setSSLSocketFactory(privateTrust);
        }
        connection.setInstanceFollowRedirects(false);
        connection.setRequestProperty("User-Agent", "sieve");
        connection.setRequestProperty("Authorization", share.exposeAuthorization());
        headers.forEach(connection::setRequestProperty);
        return Response.await(connection, origin, timeout);
    }
}
