package dev.sieve.vault.internal.store;

import static com.mongodb.client.model.Filters.and;
import static com.mongodb.client.model.Filters.eq;
import static com.mongodb.client.model.Filters.gte;
import static com.mongodb.client.model.Filters.lt;

import com.mongodb.client.model.Sorts;
import dev.sieve.internal.folder.Shelf;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ReadableByteChannel;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import org.bson.BsonBinary;
import org.bson.BsonDocument;

/** A file in GridFS, read by its id: if its name is given to another, its chunks go and reading fails. */
final class GridItem implements Shelf.Item {
    /** The most that one query asks for, unless a single chunk is larger. */
    private static final int QUERY_BYTES = 2 << 20;

    private final Bucket bucket;
    private final GridFile stored;

    GridItem(Bucket bucket, GridFile stored) {
        this.bucket = bucket;
        this.stored = stored;
    }

    @Override
    public String version() {
        return stored.version();
    }

    @Override
    public Instant modified() {
        return stored.modified();
    }

    @Override
    public long size() {
        return stored.length();
    }

    @Override
    public ReadableByteChannel read(long position, long length) {
        Objects.checkFromIndexSize(position, length, size());
        return new Range(position, position + length);
    }

    @Override
    public void close() {}

    /** Each query is bounded and answered whole, so no cursor stays open. They start small, for the first byte. */
    private final class Range implements ReadableByteChannel {
        private final Deque<BsonDocument> fetched = new ArrayDeque<>();
        private final long end;
        private long position;
        private ByteBuffer chunk = ByteBuffer.allocate(0);
        private int chunksPerQuery = 1;
        private volatile boolean open = true;

        Range(long position, long end) {
            this.position = position;
            this.end = end;
        }

        @Override
        public int read(ByteBuffer into) throws IOException {
            if (!open) throw new ClosedChannelException();
            if (position == end) return -1;
            if (!chunk.hasRemaining()) chunk = nextChunk();
            int bytes = (int) Math.min(Math.min(into.remaining(), chunk.remaining()), end - position);
            into.put(chunk.array(), chunk.position(), bytes);
            chunk.position(chunk.position() + bytes);
            position += bytes;
            return bytes;
        }

        private ByteBuffer nextChunk() throws IOException {
            int chunkBytes = stored.chunkBytes();
            if (chunkBytes <= 0) throw new IOException("the database gives no size for its chunks; store it again");
            long index = position / chunkBytes;
            if (fetched.isEmpty()) fetch(index, Math.min(index + chunksPerQuery, (end - 1) / chunkBytes + 1));
            BsonDocument next = fetched.poll();
            if (next == null || GridFile.number(next, Bucket.INDEX) != index) {
                throw new IOException("the database lacks its chunk " + index + ", so it was replaced or is damaged");
            }
            long expectedBytes = Math.min(chunkBytes, size() - index * chunkBytes);
            if (next.get(Bucket.DATA) instanceof BsonBinary data && data.getData().length == expectedBytes) {
                return ByteBuffer.wrap(data.getData()).position((int) (position % chunkBytes));
            }
            throw new IOException("its chunk " + index + " in the database has the wrong length; store it again");
        }

        private void fetch(long from, long to) throws IOException {
            bucket.database.run(() -> bucket.chunks
                    .find(and(eq(Bucket.FILE_ID, stored.id()), gte(Bucket.INDEX, from), lt(Bucket.INDEX, to)))
                    .sort(Sorts.ascending(Bucket.INDEX))
                    .limit((int) (to - from))
                    .into(fetched));
            if (2L * chunksPerQuery * stored.chunkBytes() <= QUERY_BYTES) chunksPerQuery *= 2;
        }

        @Override
        public boolean isOpen() {
            return open;
        }

        @Override
        public void close() {
            open = false;
        }
    }
}
