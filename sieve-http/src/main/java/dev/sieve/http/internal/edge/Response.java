package dev.sieve.http.internal.edge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sieve.SieveException;
import dev.sieve.SieveException.Kind;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.text.Printable;
import dev.sieve.vault.internal.age.Input;
import java.io.ByteArrayOutputStream;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * An edge's response, for one reading thread. It subscribes to the body because a read from Java's own body stream has
 * no timeout.
 */
final class Response implements Flow.Subscriber<List<ByteBuffer>>, AutoCloseable {
    private static final int MAX_QUOTED_BYTES = 300;

    /** Java delivers 16 KiB at a time. */
    private static final int DELIVERIES_AHEAD = 16;

    private final HttpResponse<?> head;
    private final Duration timeout;
    private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();

    /** Holds lists of buffers, and then an empty list for the end. The subscription's demand bounds it. */
    private final BlockingQueue<List<ByteBuffer>> deliveries = new LinkedBlockingQueue<>();

    private volatile @Nullable Throwable failure;
    private List<ByteBuffer> current = List.of();

    Response(HttpResponse<Flow.Publisher<List<ByteBuffer>>> response, Duration timeout) {
        head = response;
        this.timeout = timeout;
        response.body().subscribe(this);
    }

    /** Returns this for 200 and 206. Otherwise it closes, and returns null for 404 or throws. */
    @Nullable
    Response ifFound() throws SieveException {
        int status = head.statusCode();
        boolean found = status == 200 || status == 206;
        if (found && EdgeProtocol.VERSION.equals(header(EdgeProtocol.VERSION_HEADER))) return this;
        try (this) {
            if (!found && status != 404) throw refusal(status, quote());
            if (EdgeProtocol.VERSION.equals(header(EdgeProtocol.VERSION_HEADER))) return null;
            throw EdgeProtocol.violation("no sign of version " + EdgeProtocol.VERSION + " of the protocol");
        }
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

    private String quote() throws SieveException {
        String words = new String(readUpTo(MAX_QUOTED_BYTES), UTF_8).strip();
        return words.isEmpty() ? "" : ", \"" + Printable.of(words).replace('"', '\'') + '"';
    }

    /** Java's reasons may quote the edge, so they are cut short and escaped. */
    static String reason(Throwable failure) {
        String reason = Causes.of(failure);
        return Printable.of(reason.substring(0, Math.min(MAX_QUOTED_BYTES, reason.length())));
    }

    /** Returns a header, or nothing if it is missing. */
    String header(String name) {
        return head.headers().firstValue(name).orElse("");
    }

    /** Reads at least one byte, since the caller knows that more are due. */
    int read(ByteBuffer into) throws SieveException {
        ByteBuffer next = next();
        if (next == null) throw lost("it ended early");
        return Input.move(next, into);
    }

    /** Reads to the end or to a limit. */
    byte[] readUpTo(int bytes) throws SieveException {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        while (all.size() < bytes) {
            ByteBuffer next = next();
            if (next == null) break;
            byte[] piece = new byte[Math.min(next.remaining(), bytes - all.size())];
            next.get(piece);
            all.writeBytes(piece);
        }
        return all.toByteArray();
    }

    /** Returns a buffer that has bytes left, or null at the end. */
    private @Nullable ByteBuffer next() throws SieveException {
        do {
            for (ByteBuffer buffer : current) {
                if (buffer.hasRemaining()) return buffer;
            }
            current = awaitDelivery();
        } while (!current.isEmpty());
        Throwable broken = failure;
        if (broken != null) throw lost(reason(broken));
        return null;
    }

    private List<ByteBuffer> awaitDelivery() throws SieveException {
        try {
            List<ByteBuffer> delivery = deliveries.poll(timeout.toMillis(), TimeUnit.MILLISECONDS);
            if (delivery == null) throw lost("it was silent for too long");
            subscription.join().request(1);
            return delivery;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw lost("interrupted");
        }
    }

    private static SieveException lost(String reason) {
        return new SieveException(Kind.CONNECTION, "the connection to the edge was lost (" + reason + "); try again");
    }

    @Override
    public void onSubscribe(Flow.Subscription body) {
        subscription.complete(body);
        body.request(DELIVERIES_AHEAD);
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        if (buffers.isEmpty()) subscription.join().request(1);
        else deliveries.add(buffers);
    }

    @Override
    public void onError(Throwable cause) {
        failure = cause;
        onComplete();
    }

    @Override
    public void onComplete() {
        deliveries.add(List.of());
    }

    /** Java keeps the connection for the next request if the whole body has arrived. */
    @Override
    public void close() {
        var unused = subscription.thenAccept(Flow.Subscription::cancel);
    }
}
