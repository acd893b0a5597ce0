package dev.sieve.stores.internal;

import static java.util.Objects.requireNonNull;

import dev.sieve.internal.store.Cancellation;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.SequentialUpload;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/** A file on its way into GridFS, cut into chunks. */
final class GridUpload extends SequentialUpload {
    private static final byte[] NOTHING = {};

    final GridWriter writer;

    private final String name;
    private final int chunkBytes;
    private @Nullable BsonValue id;
    private byte[] chunk = NOTHING;
    private long length;
    private Instant modified = Instant.EPOCH;

    GridUpload(GridWriter writer, String name, int chunkBytes, Cancellation cancellation) {
        super(cancellation);
        this.writer = writer;
        this.name = name;
        this.chunkBytes = chunkBytes;
    }

    @Override
    protected void start() {
        abandon(false);
        id = writer.start();
        length = 0;
    }

    @Override
    protected void append(ByteBuffer content) throws IOException {
        while (content.hasRemaining()) {
            int filled = (int) (length % chunkBytes);
            int bytes = Math.min(content.remaining(), chunkBytes - filled);
            if (filled + bytes > chunk.length) {
                // Only a file's first chunk grows, since most files are far smaller than one.
                chunk = Arrays.copyOf(chunk, (int) Math.min(chunkBytes, 2 * (length + bytes)));
            }
            content.get(chunk, filled, bytes);
            length += bytes;
            if (filled + bytes == chunkBytes) handOver(chunk);
        }
    }

    @Override
    protected void end(FileInfo.Metadata metadata) throws IOException {
        modified = metadata.modified();
        int filled = (int) (length % chunkBytes);
        if (filled > 0) handOver(Arrays.copyOf(chunk, filled));
    }

    private void handOver(byte[] data) throws IOException {
        chunk = NOTHING;
        long index = (length - 1) / chunkBytes;
        if (index > Integer.MAX_VALUE) throw new IOException("it has more chunks than GridFS can count");
        writer.add(requireNonNull(id), (int) index, data);
    }

    /** Ends the upload, and returns the file to publish. From now on, abandoning it does nothing. */
    GridFile take() {
        GridFile file =
                new GridFile(requireNonNull(id), name, length, chunkBytes, System.currentTimeMillis(), modified);
        id = null;
        return file;
    }

    @Override
    public void abandon(boolean keepPartial) {
        if (id != null) writer.discard(id);
        id = null;
        chunk = NOTHING;
    }
}
