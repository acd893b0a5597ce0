package dev.sieve.vault.internal.edge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sieve.SieveException;
import dev.sieve.SieveException.Kind;
import dev.sieve.internal.os.Workers;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.text.Printable;
import dev.sieve.internal.transport.TlsFailures;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** An edge's successful response. All that can go wrong with one becomes a {@link SieveException} here. */
final class Response implements Closeable {
    private static final int MAX_QUOTED_BYTES = 300;

    private final HttpURLConnection connection;
    private final InputStream body;

    private Response(HttpURLConnection connection) throws IOException {
        this.connection = connection;
        body = connection.getInputStream();
    }

    /** Sends the request, and returns null for 404. */
    static @Nullable Response await(HttpURLConnection connection, String origin, Duration timeout) throws IOException {
        int millis = (int) Math.max(1, Math.min(Integer.MAX_VALUE, timeout.toMillis()));
        connection.setConnectTimeout(millis);
        connection.setReadTimeout(millis);
        // Those limit each silence, and would let an edge drip out a head for ever.
        CompletableFuture<Boolean> late = new CompletableFuture<>();
        var unused = late.completeOnTimeout(true, millis, TimeUnit.MILLISECONDS).thenAccept(expired -> {
            if (expired) Workers.once("sieve-give-up", connection::disconnect);
        });
        try {
            return interpret(connection);
        } catch (IOException | RuntimeException e) {
            boolean expired = !late.complete(false);
            connection.disconnect();
            if (!expired && e instanceof SieveException known) throw known;
            throw expired
                    ? new SieveException(
                            Kind.CONNECTION, origin + " did not answer in time; try again, or raise --timeout", e)
                    : unreachable(origin, connection.getURL().getHost(), e);
        } finally {
            late.complete(false);
        }
    }

    private static @Nullable Response interpret(HttpURLConnection connection) throws IOException {
        int status = connection.getResponseCode();
        if (status != 200 && status != 206 && status != 404) throw refusal(status, quote(connection));
        if (!EdgeProtocol.VERSION.equals(connection.getHeaderField(EdgeProtocol.VERSION_HEADER))) {
            throw EdgeProtocol.violation("no sign of version " + EdgeProtocol.VERSION + " of the protocol");
        }
        if (status != 404) return new Response(connection);
        connection.disconnect();
        return null;
    }

    private static SieveException refusal(int status, String quote) {
        String answer = "the edge answered " + status + quote;
        return switch (status) {
            case 403 -> new SieveException(Kind.REFUSED, answer);
            case 412, 416 -> replaced();
            case EdgeProtocol.DAMAGED -> new SieveException(Kind.INTEGRITY, answer);
            case 502, 504 -> new SieveException(Kind.CONNECTION, answer);
            case 503 -> new SieveException(Kind.STORAGE, answer);
            case 301, 302, 303, 307, 308 -> EdgeProtocol.violation("a redirect, which is never followed");
            default -> new SieveException(Kind.OTHER, answer + "; check the URL, or tell the edge's operator");
        };
    }

    static SieveException replaced() {
        return new SieveException(Kind.OTHER, "it was replaced or removed while it was read; ask for it again");
    }

    private static String quote(HttpURLConnection connection) throws IOException {
        InputStream text = connection.getErrorStream();
        String words = text == null ? "" : new String(text.readNBytes(MAX_QUOTED_BYTES), UTF_8).strip();
        return words.isEmpty() ? "" : ", \"" + Printable.of(words).replace('"', '\'') + '"';
    }

    private static SieveException unreachable(String origin, String host, Exception cause) {
        SieveException distrust = TlsFailures.ofCertificate(host, origin, cause, "give its CA with --ca or --keys");
        if (distrust != null) return distrust;
        String reason = cause instanceof UnknownHostException ? "the host is unknown" : Causes.of(cause);
        String advice = cause instanceof SSLException ? "that it has TLS" : "http or https, the host and the port";
        return new SieveException(
                Kind.CONNECTION, "no answer from " + origin + ": " + cut(reason) + "; check " + advice, cause);
    }

    /** The JDK's reasons may quote the edge. */
    private static String cut(String reason) {
        return Printable.of(reason.substring(0, Math.min(MAX_QUOTED_BYTES, reason.length())));
    }

    @Nullable
    String header(String name) {
        return connection.getHeaderField(name);
    }

    /** Returns the last-modified time in milliseconds, or 0. */
    long modifiedMillis() {
        return connection.getLastModified();
    }

    /** Reads at least one byte, since the caller knows that more are due. */
    int read(byte[] into, int bytes) throws SieveException {
        try {
            int got = body.read(into, 0, bytes);
            if (got > 0) return got;
        } catch (IOException e) {
            throw lost(cut(Causes.of(e)));
        }
        throw lost("it ended early");
    }

    /** Reads to the end or to a limit. */
    byte[] readUpTo(int bytes) throws SieveException {
        try {
            byte[] all = body.readNBytes(bytes);
            if (all.length >= Math.min(bytes, connection.getContentLengthLong())) return all;
        } catch (IOException e) {
            throw lost(cut(Causes.of(e)));
        }
        throw lost("it ended early");
    }

    private static SieveException lost(String reason) {
        return new SieveException(Kind.CONNECTION, "the connection to the edge was lost (" + reason + "); try again");
    }

    /** The JDK keeps the connection for the next request if little or nothing is unread. */
    @Override
    public void close() throws IOException {
        body.close();
    }
}
