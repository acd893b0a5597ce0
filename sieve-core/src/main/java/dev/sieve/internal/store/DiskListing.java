package dev.sieve.internal.store;

import dev.sieve.SieveException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The names in one folder, sorted in batches so that a folder of any size takes bounded memory. */
final class DiskListing implements Backend.Listing {
    private static final int BATCH_NAMES = 16 * 1024;

    private final Folders folders;
    private final String folder;
    private final boolean withUnfinished;
    private Directory.@Nullable Reader unread;
    private Iterator<String> batch = Collections.emptyIterator();

    DiskListing(Folders folders, String folder, boolean withUnfinished) throws IOException {
        this.folders = folders;
        this.folder = folder;
        this.withUnfinished = withUnfinished;
        try (Directory directory = folders.open(folder)) {
            unread = directory.read();
        }
    }

    @Override
    public Backend.@Nullable Child next() throws IOException {
        if (!batch.hasNext()) batch = readBatch().iterator();
        if (!batch.hasNext()) return null;
        String name = batch.next();
        try (Directory directory = folders.open(folder)) {
            FileInfo info = folders.stat(directory, name);
            return new Backend.Child(name, info, info == null ? new NoSuchFileException(name) : null);
        } catch (SieveException wholeBackend) {
            throw wholeBackend;
        } catch (IOException e) {
            return new Backend.Child(name, null, e);
        }
    }

    private List<String> readBatch() throws IOException {
        List<String> names = new ArrayList<>();
        while (unread != null && names.size() < BATCH_NAMES) {
            String name = unread.next();
            // Closing at once saves a deep walk from holding a descriptor for each level.
            if (name == null) close();
            else if (withUnfinished || !Names.isReserved(name)) names.add(name);
        }
        folders.noteEntries(names.size());
        names.sort(Names::compare);
        return names;
    }

    @Override
    public void close() {
        if (unread != null) unread.close();
        unread = null;
    }
}
