package dev.sieve.http.internal.edge;

import dev.sieve.SieveException;
import dev.sieve.SieveException.Kind;
import dev.sieve.internal.text.Remedy;
import dev.sieve.internal.text.UrlNames;
import dev.sieve.internal.transport.Authorities;
import dev.sieve.internal.transport.TlsFailures;
import dev.sieve.vault.internal.file.Decryptor;
import dev.sieve.vault.internal.file.Parallelism;
import dev.sieve.vault.internal.share.ViewerShare;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpTimeoutException;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.UnresolvedAddressException;
import java.nio.channels.WritableByteChannel;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** A viewer's client of one edge, which it does not trust. Any thread may use it. */
public final class EdgeClient {
    private final String origin;
    private final ViewerShare share;
    private final HttpClient http;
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
        HttpClient.Builder builder =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).followRedirects(HttpClient.Redirect.NEVER);
        if (!authorities.isEmpty()) builder.sslContext(Authorities.trusting(authorities));
        http = builder.build();
    }

    /** Downloads a whole file and writes its verified plaintext. */
    public void fetch(String name, WritableByteChannel out) throws IOException {
        try (RemoteFile file = open(name)) {
            if (file == null) {
                throw new SieveException(Kind.OTHER, "the edge has no such file; sieve edge play lists what it has");
            }
            try (ReadableByteChannel encrypted = file.read(0, file.size())) {
                new Decryptor(encrypted).decrypt(List.of(file.identity()), out, Parallelism.allCores());
            }
        } catch (SieveException e) {
            throw new SieveException(e.kind(), name + ": " + e.getMessage(), e);
        }
    }

    /** Returns null if the edge has no such file. */
    @Nullable
    RemoteFile open(String name) throws IOException {
        return RemoteFile.open(this, "/" + UrlNames.encode(name));
    }

    ViewerShare share() {
        return share;
    }

    /** Returns null for 404, and throws for any other status but 200 and 206. The target is escaped already. */
    @Nullable
    Response get(String target, Map<String, String> headers) throws IOException {
        URI uri = URI.create(origin + target);
        HttpRequest.Builder request = HttpRequest.newBuilder(uri)
                .timeout(timeout)
                .header("User-Agent", "sieve")
                .header("Authorization", EdgeProtocol.authorization(share));
        headers.forEach(request::header);
        Response response;
        try {
            response = new Response(http.send(request.build(), BodyHandlers.ofPublisher()), timeout);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        } catch (IOException | IllegalArgumentException e) { // Java throws the second for a malformed Content-Length.
            throw unreachable(uri.getHost(), e);
        }
        return response.ifFound();
    }

    private SieveException unreachable(String host, Exception cause) {
        if (cause instanceof HttpTimeoutException) {
            return new SieveException(
                    Kind.CONNECTION, origin + " did not answer in time; try again, " + Remedy.RAISE_TIMEOUT, cause);
        }
        SieveException distrust = TlsFailures.ofCertificate(host, origin, cause, Remedy.TRUST_CA.toString());
        if (distrust != null) return distrust;
        String advice = cause instanceof SSLException ? "that it has TLS" : "http or https, the host and the port";
        return new SieveException(
                Kind.CONNECTION, "no answer from " + origin + ": " + reason(cause) + "; check " + advice, cause);
    }

    /** Java's client gives an unknown host and a refused connection no message. */
    private static String reason(Exception failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof UnresolvedAddressException) return "the host is unknown";
        }
        boolean refused = failure instanceof ConnectException && failure.getMessage() == null;
        return refused ? "connection refused" : Response.reason(failure);
    }
}
