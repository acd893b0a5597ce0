package dev.sieve.stores.internal;

import static com.mongodb.client.model.Filters.and;
import static com.mongodb.client.model.Filters.eq;
import static com.mongodb.client.model.Filters.gte;
import static com.mongodb.client.model.Filters.lt;

import com.mongodb.client.model.Sorts;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.OpenFile;
import dev.sieve.internal.store.RangeChannel;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.HashMap;
import java.util.Map;
import org.bson.BsonBinary;
import org.bson.BsonDocument;

/** A file in GridFS, read by its id. If its name is given to another file, its chunks go and reading fails. */
final class GridReader implements OpenFile {
    /** The most that one query asks for, unless a single chunk is larger. */
    private static final int QUERY_BYTES = 2 << 20;

    private final Bucket bucket;
    private final GridFile stored;

    /** Reads by position mostly follow each other, so they share their queries. Guarded by this. */
    private final Range shared;

    GridReader(Bucket bucket, GridFile stored) {
        this.bucket = bucket;
        this.stored = stored;
        shared = new Range(0, stored.length());
    }

    @Override
    public FileInfo info() {
        return stored.info();
    }

    @Override
    public ReadableByteChannel read(long position, long length) {
        return new Range(position, length);
    }

    @Override
    public synchronized void readFully(long position, ByteBuffer into) throws IOException {
        shared.seek(position);
        while (into.hasRemaining()) {
            if (shared.read(into) < 0) throw new EOFException("it is shorter than was asked for");
        }
    }

    @Override
    public void close() {}

    /** Each query is bounded and answered whole, so no cursor stays open. They start small, for the first byte. */
    private final class Range extends RangeChannel {
        private final Map<Long, BsonDocument> fetched = new HashMap<>();

        private int chunksPerQuery = 1;

        Range(long position, long length) {
            super(position, length, stored.length());
        }

        @Override
        protected int readAt(long position, ByteBuffer into) throws IOException {
            int chunkBytes = stored.chunkBytes();
            if (chunkBytes <= 0) throw new IOException("the database gives no size for its chunks; store it again");
            byte[] chunk = chunk(position / chunkBytes, chunkBytes);
            int offset = (int) (position % chunkBytes);
            int bytes = Math.min(into.remaining(), chunk.length - offset);
            into.put(chunk, offset, bytes);

            return bytes;
        }

        private byte[] chunk(long index, int chunkBytes) throws IOException {
            if (!fetched.containsKey(index)) fetch(index, Math.min(index + chunksPerQuery, (end - 1) / chunkBytes + 1));
            BsonDocument chunk = fetched.get(index);
            if (chunk == null) {
                throw new IOException("the database lacks its chunk " + index + ", so it was replaced or is damaged");
            }
            long expectedBytes = Math.min(chunkBytes, stored.length() - index * chunkBytes);
            if (chunk.get(Bucket.DATA) instanceof BsonBinary data && data.getData().length == expectedBytes) {
                return data.getData();
            }
            throw new IOException("its chunk " + index + " in the database has the wrong length; store it again");
        }

        private void fetch(long from, long to) throws IOException {
            fetched.clear();
            bucket.database.run(() -> bucket.chunks
                    .find(and(eq(Bucket.FILE_ID, stored.id()), gte(Bucket.INDEX, from), lt(Bucket.INDEX, to)))
                    .sort(Sorts.ascending(Bucket.INDEX))
                    .limit((int) (to - from))
                    .forEach(chunk -> fetched.put(GridFile.number(chunk, Bucket.INDEX), chunk)));
            if (2L * chunksPerQuery * stored.chunkBytes() <= QUERY_BYTES) chunksPerQuery *= 2;
        }
    }
}
