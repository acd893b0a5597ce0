package dev.sieve.internal.transfer;

import dev.sieve.internal.mark.Chunk;
import dev.sieve.internal.mark.MarkedStream;
import java.io.IOException;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets a chunk keep its public runs only if the file is still unchanged after the chunk was marked. A marker decides by
 * what it read earlier, such as a header or an open tag, and that says nothing about content written since.
 */
record OneVersionStream(MarkedStream marked, BooleanSupplier isOneVersion) implements MarkedStream {
    @Override
    public @Nullable Chunk next() throws IOException {
        Chunk chunk = marked.next();
        if (chunk == null || chunk.runs().bytes(false) == 0) return chunk;
        return isOneVersion.getAsBoolean() ? chunk : chunk.whollySecret();
    }

    @Override
    public List<String> rulesOf(int from, int to) {
        return marked.rulesOf(from, to);
    }

    @Override
    public long expectedBytes(boolean secret) {
        return marked.expectedBytes(secret);
    }

    @Override
    public boolean stillMatches() throws IOException {
        return marked.stillMatches();
    }

    @Override
    public void close() throws IOException {
        marked.close();
    }
}
