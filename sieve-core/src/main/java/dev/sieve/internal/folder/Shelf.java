package dev.sieve.internal.folder;

import dev.sieve.internal.store.RangeReader;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Files under names whose parts are joined by {@code /}. Every method may block, and any thread may call it. */
public interface Shelf extends Closeable {
    record Listed(String name, long size, Instant modified) {}

    /** One version of a file. If its name is given to another, it goes on reading the old bytes or fails. */
    interface Item extends RangeReader {
        /** Differs whenever the content does. It holds only letters, digits and hyphens, so it can be an ETag. */
        String version();

        Instant modified();

        /** Returns the file that holds exactly these bytes, for sending without a copy. Closing the item closes it. */
        default @Nullable FileChannel file() {
            return null;
        }
    }

    /** Returns null if no file has the name, which may be anything that a stranger typed. */
    @Nullable
    Item open(String name) throws IOException;

    /** Returns, in the order of their names, the first files whose names come after {@code after}. */
    List<Listed> list(String after, int limit) throws IOException;
}
