package dev.sieve.stores.internal.s3;

import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.OpenFile;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;

/** An object, read by ranges. Each request names its entity tag, so a replaced object never reads as a mixture. */
final class S3Reader implements OpenFile {
    private static final int BUFFER_BYTES = 64 * 1024;

    /** A connection that breaks is made again from where it broke, but not for ever at one place. */
    private static final int MAX_BREAKS = 3;

    private final S3Bucket bucket;
    private final String key;
    private final FileInfo info;

    /** Reads by position mostly follow each other, so they share one response. Guarded by this. */
    private @Nullable Range shared;

    S3Reader(S3Bucket bucket, String key, @Nullable FileInfo info) throws NoSuchFileException {
        if (info == null || !info.isFile()) throw new NoSuchFileException(key);
        this.bucket = bucket;
        this.key = key;
        this.info = info;
    }

    @Override
    public FileInfo info() {
        return info;
    }

    @Override
    public ReadableByteChannel read(long position, long length) {
        Objects.checkFromIndexSize(position, length, size());
        return new Range(position, position + length);
    }

    @Override
    public synchronized void readFully(long position, ByteBuffer into) throws IOException {
        if (shared == null || shared.position != position) {
            close();
            shared = new Range(position, size());
        }
        while (into.hasRemaining()) {
            if (shared.read(into) < 0) throw new EOFException("it is shorter than was asked for");
        }
    }

    @Override
    public synchronized void close() {
        if (shared != null) shared.close();
    }

    private final class Range implements ReadableByteChannel {
        private final long end;
        private final byte[] buffer;
        private long position;
        private volatile @Nullable ResponseInputStream<GetObjectResponse> body;
        private volatile boolean open = true;

        Range(long position, long end) {
            this.position = position;
            this.end = end;
            buffer = new byte[(int) Math.max(0, Math.min(BUFFER_BYTES, end - position))];
        }

        @Override
        public int read(ByteBuffer into) throws IOException {
            for (int breaks = 1; position < end; breaks++) {
                if (!open) throw new ClosedChannelException();
                ResponseInputStream<GetObjectResponse> in = body != null ? body : request();
                body = in;
                try {
                    int bytes = in.read(
                            buffer, 0, (int) Math.min(Math.min(buffer.length, into.remaining()), end - position));
                    if (bytes < 0) throw new EOFException("its answer ended early");
                    position += bytes;
                    into.put(buffer, 0, bytes);
                    if (position == end) in.close(); // The connection serves the next request.
                    return bytes;
                } catch (IOException e) {
                    in.abort();
                    body = null;
                    if (breaks == MAX_BREAKS) throw new IOException("S3 keeps breaking off at its byte " + position, e);
                }
            }
            return -1;
        }

        private ResponseInputStream<GetObjectResponse> request() throws IOException {
            ResponseInputStream<GetObjectResponse> answer = bucket.callUnless(
                    S3Bucket.PRECONDITION_FAILED,
                    s3 -> s3.getObject(it -> it.bucket(bucket.name)
                            .key(key)
                            .ifMatch((String) info.identity())
                            .range("bytes=" + position + "-" + (end - 1))));
            if (answer == null) throw new IOException("it was replaced while it was read; get it again");
            return answer;
        }

        @Override
        public boolean isOpen() {
            return open;
        }

        @Override
        public void close() {
            open = false;
            ResponseInputStream<GetObjectResponse> unread = body;
            if (unread != null && position < end) unread.abort();
        }
    }
}
