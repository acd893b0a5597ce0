package dev.sieve.http.internal.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sieve.SieveException;
import dev.sieve.internal.os.Sha256;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.OpenFile;
import dev.sieve.internal.store.RangeReader;
import dev.sieve.internal.text.Printable;
import io.netty.handler.codec.DateFormatter;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.time.Instant;
import java.util.Date;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A response. It owns its body, which the server closes when it is sent or the client has gone. */
public final class Reply {
    public static final String DOWNLOAD = "application/octet-stream";

    private static final int TAG_BYTES = 16;

    private final HttpResponse head;
    private final Body body;

    private Reply(int status, Body body) {
        this.body = body;
        head = new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(status));
        with("Date", httpDate(Instant.now()))
                .with("Cache-Control", "no-store")
                .with("X-Content-Type-Options", "nosniff")
                .with("Content-Type", DOWNLOAD);
        if (status != 304) with("Content-Length", Long.toString(body.remaining()));
    }

    /** Says one line, whatever it holds, in plain text. */
    public static Reply message(int status, String line) {
        return text(status, "text/plain", Printable.of(line) + "\n");
    }

    public static Reply text(int status, String mediaType, String text) {
        return new Reply(status, Body.of(text.getBytes(UTF_8))).with("Content-Type", mediaType + "; charset=utf-8");
    }

    /** Sends all of something, which may be computed as it is read. */
    public static Reply whole(RangeReader content) {
        return new Reply(200, Body.of(content, 0, content.size()));
    }

    /** Sends what the request asks of a file, by the conditions and ranges of RFC 9110, in the order of its 13.2.2. */
    public static Reply file(Request request, OpenFile file) {
        String tag = entityTag(file.info());
        String unless = request.header("If-None-Match");
        Reply reply;
        if (hasChanged(request, file, tag)) reply = new Reply(412, Body.of(file, 0, 0));
        else if (unless != null && lists(unless.replace("W/", ""), tag)) reply = new Reply(304, Body.of(file, 0, 0));
        else reply = ranged(file, rangeOf(request, tag, file.size()));
        return reply.with("ETag", tag)
                .with("Last-Modified", httpDate(file.info().modified()))
                .with("Accept-Ranges", "bytes");
    }

    /** Sets a header. */
    public Reply with(String name, String value) {
        head.headers().set(name, value);
        return this;
    }

    /** Paths and the addresses of databases are for the log alone. */
    static Reply failure(Throwable failure) {
        if (!(failure instanceof SieveException known)) return message(500, "the server failed; its log says why");
        String cause = String.valueOf(known.getMessage());
        return switch (known.kind()) {
            case STORAGE -> message(503, "the store cannot be read; try again later");
            case CONNECTION -> message(502, cause);
            case REFUSED -> message(403, cause);
            case INTEGRITY, USAGE, OTHER -> message(500, cause);
        };
    }

    HttpResponse head() {
        return head;
    }

    Body body() {
        return body;
    }

    private static Reply ranged(OpenFile file, @Nullable ByteRange range) {
        if (range == null) return whole(file);
        return new Reply(range.length() == 0 ? 416 : 206, Body.of(file, range.first(), range.length()))
                .with("Content-Range", range.contentRange(file.size()));
    }

    /** A date never satisfies If-Range, since a file can be replaced within a second, or by an older one. */
    private static @Nullable ByteRange rangeOf(Request request, String tag, long size) {
        String range = request.header("Range");
        String onlyIf = request.header("If-Range");
        if (range == null || !request.wantsBody() || (onlyIf != null && !onlyIf.equals(tag))) return null;
        return ByteRange.parse(range, size);
    }

    private static boolean hasChanged(Request request, OpenFile file, String tag) {
        String wanted = request.header("If-Match");
        if (wanted != null) return !lists(wanted, tag);
        String since = request.header("If-Unmodified-Since");
        Date limit = since == null ? null : DateFormatter.parseHttpDate(since);
        return limit != null
                && file.info().modified().getEpochSecond() > limit.toInstant().getEpochSecond();
    }

    /** A sender chooses the modification time and inodes are reused, so only the change time tells versions apart. */
    private static String entityTag(FileInfo file) {
        String version = file.identity() + " " + file.size() + " " + file.changed();
        return '"' + HexFormat.of().formatHex(Sha256.ofJdk().digest(version.getBytes(UTF_8)), 0, TAG_BYTES) + '"';
    }

    private static boolean lists(String header, String tag) {
        for (String each : header.split(",", -1)) {
            if (each.strip().equals(tag)) return true;
        }
        return header.equals("*");
    }

    private static String httpDate(Instant time) {
        return DateFormatter.format(Date.from(time));
    }
}
