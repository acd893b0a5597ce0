package dev.sieve.internal.folder;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The names in one folder, sorted in batches so that a folder of any size takes bounded memory. */
final class Listing implements Closeable {
    private static final int BATCH_NAMES = 16 * 1024;

    private final String name;
    private final DirectoryStream<Path> stream;
    private final Iterator<Path> unread;
    private Iterator<Path> batch = Collections.emptyIterator();

    @SuppressWarnings("StreamResourceLeak") // It is closed with this listing.
    Listing(Path folder, String name) throws IOException {
        this.name = name;
        stream = Files.newDirectoryStream(folder);
        unread = stream.iterator();
    }

    /** Returns the folder's name in the transfer. */
    String name() {
        return name;
    }

    @Nullable
    Path next() throws IOException {
        if (!batch.hasNext()) {
            List<Path> paths = new ArrayList<>();
            try {
                while (paths.size() < BATCH_NAMES && unread.hasNext()) paths.add(unread.next());
            } catch (DirectoryIteratorException e) {
                throw new IOException(e.getCause());
            }
            // A deep walk would otherwise hold a descriptor for each level.
            if (paths.size() < BATCH_NAMES) close();
            Collections.sort(paths);
            batch = paths.iterator();
        }
        return batch.hasNext() ? batch.next() : null;
    }

    @Override
    public void close() {
        try {
            stream.close();
        } catch (IOException onlyRead) {
            // Nothing was written, so nothing is lost.
        }
    }
}
