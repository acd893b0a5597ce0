package dev.sieve.http.internal.server;

import dev.sieve.internal.protocol.Faults;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The blocking half of one request: asks the site, then reads the reply in steps. One thread at a time runs it. */
final class Exchange {
    private final HttpRequest head;
    private final Request request;
    private final Site site;
    private final boolean regions;
    private final Consumer<String> log;
    private @Nullable Body body;
    private boolean keepAlive;
    private boolean finished;
    private boolean busy;

    Exchange(HttpRequest head, Site site, boolean regions, Consumer<String> log) {
        this.head = head;
        this.site = site;
        this.regions = regions;
        this.log = log;
        request = new Request(head);
    }

    /** Makes the answer 503, without asking the site. */
    Exchange refuseAsBusy() {
        busy = true;
        return this;
    }

    boolean isRefusedAsBusy() {
        return busy;
    }

    /** Returns what to write next. Nothing means that the reply broke off, which only a closed connection can say. */
    List<Object> step() {
        boolean begun = body != null;
        try {
            if (body != null) return withPiece(new ArrayList<>(), body);
            Reply refusal = refusal();
            keepAlive = refusal == null && HttpUtil.isKeepAlive(head);
            return begin(refusal != null ? refusal : site.answer(request));
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            report(e);
            close();
            return begun ? List.of() : explain(e);
        }
    }

    /** Says whether the last step ended the reply. */
    boolean isFinished() {
        return finished;
    }

    boolean keepsAlive() {
        return keepAlive;
    }

    void close() {
        try {
            if (body != null) body.close();
        } catch (IOException | RuntimeException e) {
            report(e);
        } finally {
            body = null; // A second close could free a pooled buffer that is someone else's by then.
        }
    }

    /** The head waits for the first piece, so that a file that fails at once gets an error and not a broken 200. */
    private List<Object> begin(Reply reply) throws IOException {
        body = reply.body();
        if (!keepAlive) reply.with("Connection", "close");
        else if (head.protocolVersion().equals(HttpVersion.HTTP_1_0)) reply.with("Connection", "keep-alive");
        return withPiece(new ArrayList<>(List.of(reply.head())), body);
    }

    private List<Object> explain(Throwable failure) {
        try {
            return begin(Reply.failure(failure));
        } catch (IOException | OutOfMemoryError e) {
            return List.of();
        }
    }

    private List<Object> withPiece(List<Object> messages, Body from) throws IOException {
        if (request.wantsBody() && from.remaining() > 0) messages.add(from.next(regions));
        finished = !request.wantsBody() || from.remaining() == 0;
        if (finished) messages.add(LastHttpContent.EMPTY_LAST_CONTENT);
        return messages;
    }

    /** Each of these ends the connection, to free its place or because the start of the next request is in doubt. */
    private @Nullable Reply refusal() {
        if (busy)
            return Reply.message(503, "the server is busy; try again shortly").with("Retry-After", "5");
        Throwable flaw = head.decoderResult().cause();
        if (flaw instanceof TooLongHttpLineException) return Reply.message(414, "the request line is over 16 KiB");
        if (flaw instanceof TooLongHttpHeaderException)
            return Reply.message(431, "the headers are over 16 KiB, or over 100");
        if (flaw != null || !request.path().startsWith("/")) return Reply.message(400, "the request is malformed");
        if (!head.method().equals(HttpMethod.GET) && !head.method().equals(HttpMethod.HEAD)) {
            return Reply.message(405, "files can only be read here").with("Allow", "GET, HEAD");
        }
        if (head.headers().contains(HttpHeaderNames.TRANSFER_ENCODING) || HttpUtil.getContentLength(head, 0L) != 0) {
            return Reply.message(400, "a request may have no body");
        }
        if (!request.hasValidHost()) return Reply.message(400, "a request needs one Host header, with a host in it");
        return null;
    }

    private void report(Throwable failure) {
        log.accept(site.describe(request) + ": " + Faults.of(failure).getMessage());
    }
}
