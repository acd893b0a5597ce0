package dev.sieve.internal.store;

import dev.sieve.internal.os.Workers;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * An unfinished file that is open for writing: a partial file, which a later attempt can find and resume, or a scratch
 * file, which none can. One thread at a time writes to it.
 */
final class TempFile {
    private static final long FLUSH_EVERY_BYTES = 64 << 20;

    private final Folders folders;
    private final String target;
    private final FileHandle file;
    private String name;
    private boolean partial;
    private long end;
    private long unflushedBytes;
    private Future<?> flushing = CompletableFuture.completedFuture(null);

    private TempFile(Folders folders, String target, String name, FileHandle file, boolean partial) {
        this.folders = folders;
        this.target = target;
        this.name = name;
        this.file = file;
        this.partial = partial;
    }

    static TempFile scratch(Folders folders, String target, Directory.Access access) throws IOException {
        String name = TempNames.claimScratch(folders, target);
        try (Directory folder = folders.open(Names.parent(target))) {
            return new TempFile(folders, target, name, folder.openFile(Names.last(name), access), false);
        } catch (IOException e) {
            TempNames.release(folders, name);
            throw e;
        }
    }

    /** Opens or creates the partial file of {@code target}, or returns null if another transfer has it. */
    static @Nullable TempFile partial(Folders folders, String target) throws IOException {
        String name = TempNames.partialFor(target);
        if (!TempNames.claim(folders, name)) return null;
        String last = Names.last(name);
        FileHandle file = null;
        try (Directory folder = folders.open(Names.parent(target))) {
            boolean exists = folder.stat(last) != null;
            file = folder.openFile(last, exists ? Directory.Access.UPDATE : Directory.Access.CREATE_PRIVATE);
            // Another process may have committed the file, and so let go of it, between our opening and locking.
            FileInfo locked = file.tryLock() ? folder.stat(last) : null;
            if (locked != null && (!exists || locked.isSameFile(file.opened()))) {
                return new TempFile(folders, target, name, file, true);
            }
        } catch (IOException taken) {
            // If the trouble is with the folder, making a scratch file will name it.
        }
        TempNames.release(folders, name);
        if (file != null) file.close();
        return null;
    }

    /** Returns the last part of its present name. */
    String name() {
        return Names.last(name);
    }

    /** Returns what it holds now, for reading until this file is closed. */
    OpenFile content() throws IOException {
        return new DiskFile(file, file.stat(), Instant.MAX, false);
    }

    void truncate(long size) throws IOException {
        file.setSize(size);
        end = size;
    }

    /** Writes, and now and then starts a flush, so that the disk works while the network does. */
    void write(long position, ByteBuffer[] content) throws IOException {
        long bytes = 0;
        for (ByteBuffer part : content) bytes += part.remaining();
        file.write(position, content);
        if (bytes > 0) end = position + bytes;
        unflushedBytes += bytes;
        if (unflushedBytes >= FLUSH_EVERY_BYTES && flushing.isDone()) {
            Workers.await(flushing); // The system reports a failed write-back only once.
            unflushedBytes = 0;
            flushing = Syncs.inBackground(() -> file.sync(false));
        }
    }

    /** Gives it its final size and metadata. It cannot be resumed while it has those. */
    void finish(long size, FileInfo.Metadata metadata) throws IOException {
        if (end < size) file.setSize(size);
        if (partial) {
            // The long wait comes while it can still be resumed.
            Workers.await(flushing);
            file.sync(false);
            moveTo(TempNames.claimScratch(folders, target));
            partial = false;
        }
        file.setModified(metadata.modified());
        try {
            file.setMode(metadata.mode());
        } catch (FileSystemException refused) {
            // FAT and some network shares have no modes.
        }
    }

    void syncAndClose() throws IOException {
        Workers.await(flushing);
        file.sync(true);
        file.close();
    }

    /** Moves it to a claimed name, or releases that name. */
    private void moveTo(String claimed) throws IOException {
        String unused = claimed;
        try (Directory folder = folders.open(Names.parent(target))) {
            folder.rename(name(), Names.last(claimed));
            file.renamed(Names.last(claimed));
            unused = name;
            name = claimed;
        } finally {
            TempNames.release(folders, unused);
        }
    }

    /** Lets go of its name, after it has been renamed to its target. */
    void release() {
        TempNames.release(folders, name);
    }

    /** Lets go, and leaves it as the partial file if that is wanted and possible. */
    void abandon(boolean keep) {
        try (file) {
            if (keep) becomePartial();
            else TempNames.delete(folders, name);
        } catch (IOException e) {
            TempNames.delete(folders, name);
        }
        release();
    }

    private void becomePartial() throws IOException {
        Workers.await(flushing);
        if (partial) return;
        try (Directory folder = folders.open(Names.parent(target))) {
            folder.setMode(name(), 0600);
            folder.setModified(name(), Instant.now());
        }
        String wanted = TempNames.partialFor(target);
        if (!TempNames.claim(folders, wanted)) throw new FileAlreadyExistsException(wanted);
        moveTo(wanted);
    }
}
