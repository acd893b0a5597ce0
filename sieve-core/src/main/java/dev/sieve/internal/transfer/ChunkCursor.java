package dev.sieve.internal.transfer;

import dev.sieve.internal.mark.Chunk;
import dev.sieve.internal.mark.MarkedStream;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A marked stream whose start can be digested instead of sent, stopping at any byte. */
final class ChunkCursor implements Closeable {
    private final MarkedStream stream;
    private @Nullable ContentDigest digest;
    private @Nullable Chunk rest;

    ChunkCursor(MarkedStream stream) {
        this.stream = stream;
    }

    MarkedStream stream() {
        return stream;
    }

    /** Returns the next chunk, which the caller releases, or null at the end. */
    @Nullable
    Chunk next() throws IOException {
        Chunk chunk = rest != null ? rest : stream.next();
        rest = null;
        return chunk;
    }

    /** Reads up to an offset, or to the end, and returns the digest of what this call read. */
    byte[] digestUpTo(long end) throws IOException {
        if (digest == null) digest = new ContentDigest();
        while (digest.position() < end) {
            Chunk chunk = next();
            if (chunk == null) break;
            long taken = Math.min(end - digest.position(), chunk.holeBytes() + chunk.length());
            digest.skipZeros(Math.min(taken, chunk.holeBytes()));
            digest.update(chunk.content(), (int) Math.max(0, taken - chunk.holeBytes()));
            if (taken < chunk.holeBytes() + chunk.length()) rest = chunk.after(taken);
            else chunk.release();
        }
        return digest.finishStretch();
    }

    long digestedBytes() {
        return digest == null ? 0 : digest.position();
    }

    @Override
    public void close() throws IOException {
        if (rest != null) rest.release();
        rest = null;
        stream.close();
    }
}
