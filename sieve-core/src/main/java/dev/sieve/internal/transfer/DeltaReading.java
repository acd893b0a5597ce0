package dev.sieve.internal.transfer;

import dev.sieve.internal.mark.Chunk;
import dev.sieve.internal.mark.Document.DocumentChangedException;
import dev.sieve.internal.os.Buffers;
import dev.sieve.internal.protocol.Block;
import dev.sieve.internal.protocol.DeltaMessage;
import dev.sieve.internal.protocol.Faults;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rest of a file as changes. It names the chunks to the receiver well ahead, and then reads again those that
 * the receiver lacks. The digest is of the first reading, so the check also fails if the file changes in between.
 */
final class DeltaReading {
    /** This bounds the memory, and lets hashing go on while answers are on their way. */
    private static final int MAX_OPEN_QUERIES = 32;

    /** A file of long chunks must not be hashed for long before anything is sent. */
    private static final int MAX_QUERY_BYTES = 32 << 20;

    private static final int USUAL_COPY_BYTES = 2 << 20;

    private static final class Query {
        final long[] offsets = new long[DeltaMessage.MAX_CHUNKS];
        final int[] lengths = new int[DeltaMessage.MAX_CHUNKS];
        final long[] fingerprints = new long[DeltaMessage.MAX_CHUNKS];
        int count;
        int bytes;
    }

    private final OutgoingEntry entry;
    private final FileDocument content;
    private final ChunkCursor cursor;
    private final int blockBytes;
    private final Chunker chunker;
    private final ContentDigest digest = new ContentDigest();

    private final Deque<Query> unasked = new ArrayDeque<>();
    private final Deque<Query> asked = new ArrayDeque<>();
    private Query filling = new Query();
    private boolean hashedAll;

    // The answer to the oldest query, the next of its chunks, and the offset up to which content has been given out.
    private @Nullable BitSet held;
    private int index;
    private long position;

    private boolean askedForCheck;
    private boolean confirmed;

    DeltaReading(OutgoingEntry entry, FileDocument content, ChunkCursor cursor, long start, int blockBytes) {
        this.entry = entry;
        this.content = content;
        this.cursor = cursor;
        this.blockBytes = blockBytes;
        position = start;
        digest.skipZeros(start);
        chunker = new Chunker(entry.entry.size(), start, this::add);
    }

    /** The receiver indexes one old copy at a time, so no other file may ask while this one does. */
    boolean isAsking() {
        return !hashedAll || !unasked.isEmpty();
    }

    /** Says whether the receiver has put together exactly what was read. */
    boolean isConfirmed() {
        return confirmed;
    }

    /** Returns null if it has to wait for the receiver, or is confirmed. */
    @Nullable
    ReadEvent next() throws IOException {
        if (held == null) hear();
        if (held != null) return nextRun(asked.element(), held);
        if (isAsking()) return asked.size() < MAX_OPEN_QUERIES ? ask() : null;
        if (!asked.isEmpty() || askedForCheck) return null;
        return position < chunker.position() ? copy(chunker.position(), 0) : check();
    }

    private void hear() throws IOException {
        DeltaMessage reply = entry.replies.poll();
        if (reply == null) return;
        if (reply instanceof DeltaMessage.Held answer && !asked.isEmpty()) {
            held = answer.chunks();
            index = 0;
        } else if (reply instanceof DeltaMessage.Checked checked && askedForCheck) {
            if (!checked.matches()) throw new DocumentChangedException();
            confirmed = true;
        } else {
            throw Faults.violation(reply.type() + " that was not asked for");
        }
    }

    private @Nullable ReadEvent ask() throws IOException {
        while (unasked.isEmpty() && !hashedAll) hashMore();
        Query query = unasked.poll();
        if (query == null) return next();
        asked.add(query);
        return new ReadEvent.Asked(entry, Arrays.copyOf(query.fingerprints, query.count));
    }

    private void hashMore() throws IOException {
        Chunk chunk = cursor.next();
        if (chunk == null) {
            chunker.finish();
            if (filling.count > 0) unasked.add(filling);
            hashedAll = true;
            return;
        }
        try {
            digest.skipZeros(chunk.holeBytes());
            digest.update(chunk.content(), chunk.length());
            chunker.feed(chunk);
        } finally {
            chunk.release();
        }
    }

    private void add(long offset, int length, long fingerprint) {
        filling.offsets[filling.count] = offset;
        filling.lengths[filling.count] = length;
        filling.fingerprints[filling.count++] = fingerprint;
        filling.bytes += length;
        if (filling.count < DeltaMessage.MAX_CHUNKS && filling.bytes < MAX_QUERY_BYTES) return;
        unasked.add(filling);
        filling = new Query();
    }

    /** Gives out neighbouring chunks together, if the receiver has all of them or none. */
    private ReadEvent nextRun(Query query, BitSet answer) throws IOException {
        boolean copied = answer.get(index);
        long from = Math.max(position, query.offsets[index]);
        long to = from;
        while (index < query.count
                && answer.get(index) == copied
                && query.offsets[index] <= to
                && to - from < (copied ? USUAL_COPY_BYTES : blockBytes)) {
            long end = query.offsets[index] + query.lengths[index];
            to = copied ? end : Math.min(end, from + blockBytes);
            if (to == end) index++;
        }
        if (index == query.count) {
            asked.remove();
            held = null;
        }
        return copied ? copy(from, (int) (to - from)) : read(from, (int) (to - from));
    }

    private ReadEvent copy(long from, int bytes) {
        return new ReadEvent.Stepped(entry, new Block.Copy(entry.id, passHole(from, bytes), bytes));
    }

    private ReadEvent read(long from, int bytes) throws IOException {
        ByteBuf buffer = Buffers.direct(bytes);
        try {
            content.read(from, buffer.nioBuffer(0, bytes));
        } catch (IOException | RuntimeException e) {
            buffer.release();
            throw e;
        }
        return new ReadEvent.Marked(entry, Chunk.secret(buffer.slice(0, bytes), passHole(from, bytes)));
    }

    private long passHole(long from, int bytes) {
        long hole = from - position;
        position = from + bytes;
        return hole;
    }

    private ReadEvent check() {
        askedForCheck = true;
        return new ReadEvent.Stepped(entry, new Block.Check(entry.id, digest.finishStretch()));
    }
}
