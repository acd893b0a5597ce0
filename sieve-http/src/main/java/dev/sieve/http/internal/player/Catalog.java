package dev.sieve.http.internal.player;

import dev.sieve.internal.store.OpenFile;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The files that a site offers. Every method may block, and any thread may call it. */
public interface Catalog {
    /** A file under its stored name, with its stored size. */
    record Entry(String name, long size, Instant modified) {}

    /** Returns null if no regular file has the name, which may be anything that a stranger typed. */
    @Nullable
    OpenFile open(String name) throws IOException;

    /** Returns the first files whose names come after {@code after}, in the order of their names. */
    List<Entry> list(String after, int limit) throws IOException;
}
