package dev.sieve.vault.internal.store;

import static java.util.Objects.requireNonNull;

import dev.sieve.internal.folder.Placement;
import dev.sieve.internal.protocol.Attributes;
import dev.sieve.internal.protocol.Verdict;
import dev.sieve.internal.transfer.Store;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/** A file on its way into GridFS, cut into chunks. It is written in order, and has no holes. */
final class GridUpload implements Store.Incoming {
    private static final byte[] NOTHING = {};

    private final GridWriter writer;
    private final String name;
    private final int chunkBytes;

    private @Nullable BsonValue id;
    private byte[] chunk = NOTHING;
    private long length;
    private Instant modified = Instant.EPOCH;

    GridUpload(GridWriter writer, String name, int chunkBytes) {
        this.writer = writer;
        this.name = name;
        this.chunkBytes = chunkBytes;
    }

    @Override
    public void begin(long keptBytes) {
        abandon(false);
        id = writer.start();
        length = 0;
    }

    @Override
    public void write(long position, ByteBuffer[] content) throws IOException {
        requireNoHoleBefore(position);
        for (ByteBuffer part : content) {
            while (part.hasRemaining()) {
                int filled = (int) (length % chunkBytes);
                int bytes = Math.min(part.remaining(), chunkBytes - filled);
                if (filled + bytes > chunk.length) {
                    // Only a file's first chunk grows, since most files are far smaller than one.
                    chunk = Arrays.copyOf(chunk, (int) Math.min(chunkBytes, 2 * (length + bytes)));
                }
                part.get(chunk, filled, bytes);
                length += bytes;
                if (filled + bytes == chunkBytes) handOver(chunk);
            }
        }
    }

    @Override
    public void end(long size, Attributes attributes) throws IOException {
        requireNoHoleBefore(size);
        modified = attributes.modified();
        int filled = (int) (length % chunkBytes);
        if (filled > 0) handOver(Arrays.copyOf(chunk, filled));
    }

    private void handOver(byte[] data) throws IOException {
        chunk = NOTHING;
        long index = (length - 1) / chunkBytes;
        if (index > Integer.MAX_VALUE) throw new IOException("it has more chunks than GridFS can count");
        writer.add(requireNonNull(id), (int) index, data);
    }

    private void requireNoHoleBefore(long position) throws IOException {
        if (position != length) throw new IOException("a database keeps no holes");
    }

    @Override
    public Verdict publish() throws IOException {
        GridFile file =
                new GridFile(requireNonNull(id), name, length, chunkBytes, System.currentTimeMillis(), modified);
        boolean stored = writer.publish(file);
        id = null;
        return stored ? Verdict.STORED : Placement.KEPT;
    }

    @Override
    public void abandon(boolean resumable) {
        if (id != null) writer.discard(id);
        id = null;
        chunk = NOTHING;
    }
}
