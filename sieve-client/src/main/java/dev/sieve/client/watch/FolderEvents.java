package dev.sieve.client.watch;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;

import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.RawPaths;
import dev.sieve.internal.text.Causes;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystems;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The system's events for a set of folders. They are hints: whatever they miss, a rescan finds. For one thread. */
final class FolderEvents implements AutoCloseable {
    static final int MAX_FOLDERS = 100_000;

    /** Hears events. */
    interface Sink {
        void touched(String name, boolean created);

        /** Events of this folder were lost. */
        void missed(String folder);
    }

    private record Watched(String name, long scan) {}

    private final int maxFolders;
    private final Consumer<String> notes;

    /** A renamed folder keeps its key, whose own path is then out of date. */
    private final Map<WatchKey, Watched> folders = new HashMap<>();

    private @Nullable WatchService service;
    private long scan;
    private long lastGapScan = -2;

    FolderEvents(int maxFolders, Consumer<String> notes) {
        this.maxFolders = maxFolders;
        this.notes = notes;
    }

    void watch(String name, Path path) {
        try {
            if (service == null) service = FileSystems.getDefault().newWatchService();
            WatchKey key = path.register(service, ENTRY_CREATE, ENTRY_MODIFY);
            if (folders.size() < maxFolders || folders.containsKey(key)) {
                folders.put(key, new Watched(name, scan));
            } else {
                key.cancel();
                gap("there are over " + maxFolders + " folders", "exclude some, or split them between watchers");
            }
        } catch (NoSuchFileException | NotDirectoryException | AccessDeniedException e) {
            // Listing it fails too, and says so.
        } catch (IOException e) {
            gap(Causes.of(e), "raise fs.inotify.max_user_watches or max_user_instances");
        }
    }

    /** Says whether some folder has had to do without events, in this scan or the last. */
    boolean hasGaps() {
        return scan - lastGapScan <= 1;
    }

    /** After a whole scan: lets go of the folders that it did not meet, which have been moved away. */
    void endScan() {
        folders.entrySet().removeIf(folder -> {
            boolean gone = folder.getValue().scan() != scan;
            if (gone) folder.getKey().cancel();
            return gone;
        });
        scan++;
    }

    /** Waits up to a time for events, and passes on those of each folder once at most. */
    void poll(long nanos, Sink sink) throws InterruptedException {
        if (service == null) {
            TimeUnit.NANOSECONDS.sleep(nanos);
            return;
        }
        List<WatchKey> keys = new ArrayList<>();
        for (WatchKey key = service.poll(nanos, TimeUnit.NANOSECONDS); key != null; key = service.poll()) keys.add(key);
        for (WatchKey key : keys) {
            List<WatchEvent<?>> events = key.pollEvents();
            Watched folder = folders.get(key);
            if (folder == null) continue;
            if (!key.reset()) {
                folders.remove(key);
                // A new folder of that name may even have the same inode. Only the top has no parent to tell of it.
                if (folder.name().isEmpty()) sink.missed("");
            }
            for (WatchEvent<?> event : events) {
                if (event.context() instanceof Path last) {
                    sink.touched(
                            Names.join(folder.name(), RawPaths.text(last)),
                            event.kind().equals(ENTRY_CREATE));
                } else {
                    sink.missed(folder.name());
                }
            }
        }
    }

    private void gap(String cause, String remedy) {
        lastGapScan = scan;
        notes.accept("the system does not report changes in some folders (" + cause
                + "), so only rescans find their files; " + remedy);
    }

    @Override
    public void close() {
        try {
            if (service != null) service.close();
        } catch (IOException onlyRead) {
            // Nothing was written, so nothing is lost.
        }
    }
}
