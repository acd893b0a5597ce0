package dev.sieve.stores.internal.s3;

import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.OpenFile;
import dev.sieve.internal.store.RangeChannel;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.NoSuchFileException;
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
        return new Range(position, length);
    }

    @Override
    public synchronized void readFully(long position, ByteBuffer into) throws IOException {
        if (shared == null || shared.position() != position) {
            close();
            shared = new Range(position, Math.max(0, size() - position));
        }
        while (into.hasRemaining()) {
            if (shared.read(into) < 0) throw new EOFException("it is shorter than was asked for");
        }
    }

    @Override
    public synchronized void close() throws IOException {
        if (shared != null) shared.close();
    }

    private final class Range extends RangeChannel {
        private final byte[] buffer;

        private volatile @Nullable ResponseInputStream<GetObjectResponse> body;

        Range(long position, long length) {
            super(position, length, size());
            buffer = new byte[(int) Math.min(BUFFER_BYTES, length)];
        }

        @Override
        protected int readAt(long position, ByteBuffer into) throws IOException {
            for (int breaks = 1; ; breaks++) {
                if (!isOpen()) throw new ClosedChannelException();
                ResponseInputStream<GetObjectResponse> in = body != null ? body : request(position);
                body = in;
                try {
                    int bytes = in.read(buffer, 0, Math.min(buffer.length, into.remaining()));
                    if (bytes < 0) throw new EOFException("its answer ended early");

                    into.put(buffer, 0, bytes);
                    if (position + bytes == end) in.close(); // The connection serves the next request.
                    return bytes;
                } catch (IOException e) {
                    in.abort();
                    body = null;
                    if (breaks == MAX_BREAKS) throw new IOException("S3 keeps breaking off at its byte " + position, e);
                }
            }
        }

        private ResponseInputStream<GetObjectResponse> request(long position) throws IOException {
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
        public void close() throws IOException {
            super.close();
            ResponseInputStream<GetObjectResponse> unread = body;
            if (unread != null && position() < end) unread.abort();
        }
    }
}
