package dev.sieve.internal.store;

import dev.sieve.internal.os.Workers;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileAlreadyExistsException;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * An unfinished file that is open for writing: a partial file, which a later attempt can find and resume, or a scratch
 * file, which none can. One thread at a time writes to it.
 */
final class TempFile {
    /** A file up to this size is sent again sooner than it is resumed, and matters little if it is left behind. */
    static final long SMALL_BYTES = 256 * 1024;

    private static final long FLUSH_EVERY_BYTES = 64 << 20;

    private final Folders folders;
    private final String target;
    private final FileHandle file;
    private String name;
    private boolean partial;
    private boolean triedLock;

    /** Whether its name promises that it is locked while its writer lives. */
    private boolean locked;

    private long end;
    private long unflushedBytes;
    private Future<?> flushing = CompletableFuture.completedFuture(null);

    private TempFile(Folders folders, String target, String name, FileHandle file, boolean partial) {
        this.folders = folders;
        this.target = target;
        this.name = name;
        this.file = file;
        this.partial = partial;
        locked = partial;
        triedLock = partial;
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

    /** Opens or creates the partial file of {@code target}, or returns null if another transfer has it or it is not ours. */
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
            if (locked != null && (!exists || (locked.isSameFile(file.opened()) && isOurs(folder, file)))) {
                return new TempFile(folders, target, name, file, true);
            }
        } catch (IOException taken) {
            // If the trouble is with the folder, making a scratch file will name it.
        }
        TempNames.release(folders, name);
        if (file != null) file.close();
        return null;
    }

    /**
     * Says whether a file that was found is our user's and has no other name. Whoever planted one could read or change
     * what is written to it. A new file shows who we are here, since a share may map users.
     */
    static boolean isOurs(Directory folder, FileHandle found) throws IOException {
        String scratch = TempNames.freshScratch();
        FileHandle fresh = folder.openFile(scratch, Directory.Access.CREATE_PRIVATE);
        try (fresh) {
            return found.ownership().equals(fresh.ownership());
        } finally {
            folder.remove(scratch, false);
        }
    }

    /** Returns the last part of its present name. */
    synchronized String name() {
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
        long bytes = remaining(content);
        if (!triedLock && position + bytes > SMALL_BYTES) lock();
        try {
            file.write(position, content);
        } catch (DiskFullException full) {
            if (!triedLock || !TempNames.deleteDead(folders, Names.parent(target))) throw full;
            file.write(position + bytes - remaining(content), content);
        }
        if (bytes > 0) end = position + bytes;
        unflushedBytes += bytes;
        if (unflushedBytes >= FLUSH_EVERY_BYTES && flushing.isDone()) {
            Workers.await(flushing); // The system reports a failed write-back only once.
            unflushedBytes = 0;
            flushing = Syncs.inBackground(() -> file.sync(false));
        }
    }

    private static long remaining(ByteBuffer[] content) {
        long bytes = 0;
        for (ByteBuffer part : content) bytes += part.remaining();
        return bytes;
    }

    /** Lets other processes tell at once when this one has died and left a large scratch file. */
    private void lock() throws IOException {
        triedLock = true;
        try {
            locked = file.tryLock();
        } catch (IOException noLocksHere) {
            return;
        }
        if (locked) moveTo(TempNames.claimLockedScratch(folders, target));
    }

    /** Gives it its final size and a name that promises no lock. Returns the file, for setting its metadata. */
    FileHandle finish(long size, boolean sync) throws IOException {
        if (end < size) file.setSize(size);
        Workers.await(flushing);
        if (locked) {
            // The long wait comes while it can still be resumed, or known to be dead.
            if (sync) file.sync(false);
            moveTo(TempNames.claimScratch(folders, target));
            locked = false;
            partial = false;
        }
        return file;
    }

    void close(boolean sync) throws IOException {
        if (sync) file.sync(true);
        file.close();
    }

    /** Moves it to a claimed name, or releases that name. */
    private synchronized void moveTo(String claimed) throws IOException {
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
    synchronized void release() {
        TempNames.release(folders, name);
    }

    /** Lets go, and leaves it as the partial file if that is wanted and possible. */
    synchronized void abandon(boolean keep) {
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
