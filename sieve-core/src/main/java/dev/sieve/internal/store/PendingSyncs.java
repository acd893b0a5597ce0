package dev.sieve.internal.store;

import dev.sieve.SieveException;
import dev.sieve.internal.os.Workers;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * What one commit has yet to make durable. A changed folder stays open until it is synced, because a hook may move it
 * meanwhile. Once more than a few wait, they are left to their volumes or synced early.
 */
final class PendingSyncs implements AutoCloseable {
    /** A name in an open folder. The path is its name in the root, and all that is at or below it depends on it. */
    private record Change(String path, Object folderIdentity, String name) {}

    private record Started(String path, Future<?> sync) {}

    private final Syncs syncs;
    private final Map<Change, Directory> waiting = new HashMap<>();
    private final Set<Volume> volumes = new HashSet<>();
    private final List<Started> started = new ArrayList<>();
    private boolean many;

    PendingSyncs(Syncs syncs) {
        this.syncs = syncs;
    }

    /** Notes a change that has been made to a file in a folder, or to {@link Directory#SELF}. */
    void add(String path, Directory folder, String name) throws IOException {
        waiting.computeIfAbsent(new Change(path, folder.identity(), name), change -> folder.retain());
        if (waiting.size() <= Syncs.FEW) return;
        many = true;
        startWaiting();
    }

    void add(Volume volume) {
        volumes.add(volume);
    }

    /** Waits for all syncs, and returns the failures by their paths. A volume's has the empty path. */
    Map<String, IOException> finish() throws SieveException {
        startWaiting();
        for (Volume volume : volumes) started.add(new Started("", syncs.soon(() -> volume.sync(volume.noteChange()))));
        Map<String, IOException> failures = new HashMap<>();
        for (Started each : started) {
            try {
                Workers.await(each.sync());
            } catch (SieveException wholeBackend) {
                throw wholeBackend;
            } catch (IOException e) {
                failures.put(each.path(), e);
            }
        }
        return failures;
    }

    private void startWaiting() {
        waiting.forEach(this::start);
        waiting.clear();
    }

    private void start(Change change, Directory folder) {
        Volume volume = volumeOf(folder);
        if (many && volume != null && volume.isWorthwhile()) {
            volumes.add(volume);
            folder.close();
        } else {
            started.add(new Started(change.path(), syncs.soon(() -> syncAndClose(folder, change.name(), volume))));
        }
    }

    private @Nullable Volume volumeOf(Directory folder) {
        try {
            return syncs.volumeOf(folder);
        } catch (IOException reportedByItsOwnSync) {
            return null;
        }
    }

    private static void syncAndClose(Directory folder, String name, @Nullable Volume volume) throws IOException {
        try (folder) {
            folder.sync(name);
        } catch (NoSuchFileException moved) {
            if (volume == null) throw new IOException("it was moved before it could be synced; send it again", moved);
            volume.sync(volume.noteChange());
        } catch (AccessDeniedException unreadable) {
            throw new IOException(
                    "its folder may not be read, so it cannot be synced on this file system; make the folder readable",
                    unreadable);
        }
    }

    @Override
    public void close() {
        waiting.values().forEach(Directory::close);
        waiting.clear();
    }
}
