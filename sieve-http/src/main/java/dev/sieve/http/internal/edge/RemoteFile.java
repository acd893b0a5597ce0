package dev.sieve.http.internal.edge;

import dev.sieve.SieveException;
import dev.sieve.internal.os.Sha256;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.OpenFile;
import dev.sieve.internal.store.RangeChannel;
import dev.sieve.vault.internal.age.Identity;
import dev.sieve.vault.internal.age.Input;
import io.netty.handler.codec.DateFormatter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.time.Instant;
import java.util.Date;
import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One version of an encrypted file on an edge. Its bytes are the edge's word until they are decrypted. */
final class RemoteFile implements OpenFile {
    /** The first request takes the header, and the whole of a manifest or a small segment. */
    private static final int START_BYTES = 64 << 10;

    private static final Pattern FIRST_RANGE = Pattern.compile("bytes 0-\\d{1,18}/([1-9]\\d{0,17})");
    private static final Pattern STRONG_TAG = Pattern.compile("\"[!#-~]{1,200}\"");

    private final EdgeClient edge;
    private final String target;
    private final long size;
    private final String tag;
    private final FileInfo info;
    private final Identity identity;
    private final byte[] start;

    private RemoteFile(EdgeClient edge, String target, Response first) throws IOException {
        this.edge = edge;
        this.target = target;
        Matcher range = FIRST_RANGE.matcher(first.header("Content-Range"));
        if (!range.matches()) throw EdgeProtocol.violation("no valid Content-Range");
        size = Long.parseLong(range.group(1));
        tag = first.header("ETag");
        if (!STRONG_TAG.matcher(tag).matches()) throw EdgeProtocol.violation("no valid ETag");
        Date date = DateFormatter.parseHttpDate(first.header("Last-Modified"));
        Instant modified = date == null ? Instant.EPOCH : date.toInstant();
        identity = edge.share().with(EdgeProtocol.pointsIn(first.header(EdgeProtocol.TRANSFORM_HEADER)));
        int bytes = (int) Math.min(START_BYTES, size);
        start = first.readUpTo(bytes);
        if (start.length < bytes) throw EdgeProtocol.violation("less than the range that was asked for");
        // The start of a file fixes its key, so an edge that gives two files one ETag cannot make a player mix them.
        String version = HexFormat.of().formatHex(Sha256.ofJdk().digest(start));
        info = new FileInfo(FileInfo.Kind.FILE, size, new FileInfo.Metadata(0400, modified), "", modified, version);
    }

    static @Nullable RemoteFile open(EdgeClient edge, String target) throws IOException {
        try (Response first = edge.get(target, Map.of("Range", "bytes=0-" + (START_BYTES - 1)))) {
            return first == null ? null : new RemoteFile(edge, target, first);
        }
    }

    /** Returns what opens this file: the viewer's share with the edge's transform. */
    Identity identity() {
        return identity;
    }

    @Override
    public FileInfo info() {
        return info;
    }

    @Override
    public void readFully(long position, ByteBuffer into) throws IOException {
        try (ReadableByteChannel range = read(position, into.remaining())) {
            Input.readFully(range, into);
        }
    }

    @Override
    public ReadableByteChannel read(long position, long length) {
        return new Range(position, length);
    }

    /** Only ranges hold connections. */
    @Override
    public void close() {}

    private final class Range extends RangeChannel {
        private @Nullable Response response;

        Range(long position, long length) {
            super(position, length, size);
        }

        @Override
        protected int readAt(long position, ByteBuffer into) throws IOException {
            return position < start.length
                    ? Input.move(ByteBuffer.wrap(start).position((int) position), into)
                    : receive(position, into);
        }

        /** A response that breaks after some bytes is resumed, because an edge drops a player that pauses. */
        private int receive(long position, ByteBuffer into) throws IOException {
            if (response != null) {
                try {
                    return response.read(into);
                } catch (SieveException lost) {
                    response.close();
                }
            }
            String range = position + "-" + (end - 1);
            response = edge.get(target, Map.of("Range", "bytes=" + range, "If-Match", tag));
            if (response == null || !tag.equals(response.header("ETag"))) throw Response.replaced();
            if (!("bytes " + range + "/" + size).equals(response.header("Content-Range"))) {
                throw EdgeProtocol.violation("another range than was asked for");
            }
            return response.read(into);
        }

        @Override
        public void close() throws IOException {
            super.close();
            if (response != null) response.close();
        }
    }
}
