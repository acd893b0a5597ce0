package dev.sieve.internal.store;

import dev.sieve.internal.os.Workers;
import dev.sieve.simulation.Plant;
import dev.sieve.simulation.Replaces;
import java.io.IOException;
import java.time.Instant;
import java.util.concurrent.Future;

/** The calls in this package that a {@link Plant} changes. */
public final class StorePlants {
    private StorePlants() {}

    @Replaces(in = "TempFile")
    public static void sync(FileHandle file, boolean withMetadata) throws IOException {
        if (!Plant.NO_FILE_SYNC.isPlanted()) file.sync(withMetadata);
    }

    @Replaces(in = "PendingSyncs")
    public static void sync(Directory folder, String name) throws IOException {
        if (!Plant.NO_FOLDER_SYNC.isPlanted()) folder.sync(name);
    }

    /** The syncs are still made, but the commit does not wait for them. */
    @Replaces(value = Workers.class, in = "PendingSyncs")
    public static Object await(Future<?> sync) throws IOException {
        return Plant.EARLY_ACKNOWLEDGEMENT.isPlanted() ? true : Workers.await(sync);
    }

    @Replaces
    public static boolean isDurable(AdoptedUpload upload, FileInfo found, Instant now) {
        return Plant.UNCHANGED_WITHOUT_SYNC.isPlanted() || upload.isDurable(found, now);
    }
}
