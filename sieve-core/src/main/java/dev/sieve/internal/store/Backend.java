package dev.sieve.internal.store;

import dev.sieve.OnExists;
import dev.sieve.internal.meta.Aspect;
import dev.sieve.internal.meta.Preservation;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A place that keeps files under names. It only stores: the rules for skipping, keeping and dry runs are in {@code
 * transfer}.
 *
 * <p>A name is relative to the backend's root, and {@link Names#fault} finds nothing wrong with it; the empty name is
 * the root. No name leads outside the root, and no link is followed. Every method may block, and several threads may
 * call a backend at once. A {@link dev.sieve.SieveException} means that the whole backend has failed or the work was
 * cancelled. Any other IOException concerns one name.
 */
public interface Backend extends Closeable {
    /** What only some backends can do. */
    enum Capability {
        /** A folder exists even when it is empty, and has its own mode and time. */
        FOLDERS,
        LINKS,
        /** {@link #retire} works. */
        RETIRE,
        /** {@link #open} gives back what was written. A backend that has only public keys cannot. */
        READ_BACK,
        /** {@link #describe} gives owners and the like, and {@link #link} and {@link #copy} work. */
        METADATA,
        /** Where pipes can be stored, so can devices. A user who is not root cannot make one. */
        DEVICES,
        /** It acts as root for the sender: it applies owners and makes real devices, where another would record them. */
        PRIVILEGES
    }

    /** A name in a backend, which stays open as long as the one that returned it. */
    record Place(Backend backend, String name) {}

    /** A name in a folder, with its description or the reason why there is none. The name is the last part only. */
    record Child(
            String name, @Nullable FileInfo info, @Nullable IOException failure) {}

    /** The names in one folder, without unfinished files. It takes bounded memory, and is for one thread at a time. */
    interface Listing extends Closeable {
        /** Returns null at the end. */
        @Nullable
        Child next() throws IOException;

        @Override
        void close();
    }

    /**
     * What became of one upload in a commit. If it neither failed nor was placed, the name kept its old file.
     *
     * @param warning says what a placed entry lacks, such as its mode, or is empty
     */
    record Committed(boolean placed, @Nullable IOException failure, String warning) {
        public static final Committed PLACED = new Committed(true, null);
        public static final Committed KEPT_OLD = new Committed(false, null);

        public Committed(boolean placed, @Nullable IOException failure) {
            this(placed, failure, "");
        }

        public static Committed failed(IOException failure) {
            return new Committed(false, failure);
        }
    }

    /** Does not block. */
    boolean can(Capability capability);

    /**
     * Returns a view of one folder for one request, without blocking. The folder need not exist. The view may keep
     * descriptors and other state until it is closed, and closing it leaves this backend open.
     */
    Backend within(String folder, Cancellation cancellation);

    /**
     * Describes a name, or returns null if it or a folder above it does not exist.
     *
     * @throws ForbiddenNameException if a link is in the way
     */
    @Nullable
    FileInfo stat(String name) throws IOException;

    Listing list(String folder) throws IOException;

    /**
     * Opens a regular file.
     *
     * @throws java.nio.file.NoSuchFileException if nothing has the name
     */
    OpenFile open(String name) throws IOException;

    /** Makes a folder and those above it, unless they exist. They are durable once something in them is committed. */
    void makeFolder(String name) throws IOException;

    /**
     * Starts on a file, folder, link or special file, and makes the folders above it. Thousands of uploads may wait for their turn,
     * so one holds no descriptor until it is used. A folder exists from now on, and its commit sets its metadata. The extras are those of {@code wanted}, whatever the upload is finished with.
     */
    Upload create(String name, FileInfo wanted) throws IOException;

    /**
     * Returns a finished upload for a file or link that is there already. Its commit gives the file this metadata and
     * makes it as durable as a new one, since whoever put it there may have crashed before doing so. If the upload
     * is finished again, the commit sets the time even where that is right already.
     *
     * @param found what {@link #stat} returned
     */
    Upload adopt(String name, FileInfo found, FileInfo.Metadata metadata) throws IOException;

    /**
     * Gives finished uploads their names, in order and each in one step, and returns when they and their folder
     * entries are durable. It returns one result for each upload, and ends all of them even if it throws.
     */
    List<Committed> commit(List<Upload> uploads, OnExists onExists) throws IOException;

    /** Removes a file, a link or an empty folder, unless it is no longer in the {@code expected} state. */
    void remove(String name, FileInfo expected) throws IOException;

    /** Says why an aspect cannot be stored in a folder, which need not exist, or returns null if it can. */
    default @Nullable String lacks(Aspect aspect, String folder) throws IOException {
        return "this kind of store cannot keep them";
    }

    /** Adds to what {@link #stat} found the extras that are wanted, as far as the backend has them. */
    default FileInfo describe(String name, FileInfo found, Preservation wanted) throws IOException {
        return found;
    }

    /** Says whether {@link #adopt} with this metadata would change nothing. Without extras it does not block. */
    default boolean holds(String name, FileInfo found, FileInfo.Metadata metadata) throws IOException {
        return found.hasTime(metadata.modified());
    }

    /**
     * Returns a finished upload whose commit makes a hard link, and the folders above it.
     *
     * @param existing is in this backend, or in one that {@link #resolve} returned
     * @param found what {@link #stat} returned for that; the commit fails if it is another file by then
     */
    default Upload link(String name, Place existing, FileInfo found) throws IOException {
        throw new IOException("this kind of store has no hard links");
    }

    /**
     * Returns a finished upload whose commit stores a copy with other metadata, and leaves the original as it is. It
     * takes what {@link #link} takes. A copy onto the original's own name replaces it, and keeps no version.
     */
    default Upload copy(String name, Place existing, FileInfo found, FileInfo.Metadata metadata) throws IOException {
        throw new IOException("this kind of store cannot copy a file");
    }

    /**
     * Follows a path from a folder, through links and {@code ..}. Only in a user's own folder may it lead outside.
     *
     * @param folder has no link in it, and need not exist if the path leaves it
     * @throws ForbiddenNameException if the path leads where it may not
     * @throws java.nio.file.NoSuchFileException if it leads to nothing
     */
    default Place resolve(String folder, String path) throws IOException {
        return new Place(this, LinkResolver.resolve(this, folder, path));
    }

    /** Takes a name away like {@link #remove}, but keeps what it held under a name from {@link Names#versionOf}. */
    default void retire(String name) throws IOException {
        throw new IOException("this store cannot keep what is deleted");
    }

    /** Says whether a name is the marker that shows that the right drive is mounted. Does not block. */
    default boolean isMarker(String name) {
        return false;
    }

    /**
     * Removes what uploads left unfinished long ago, down to a depth below a folder. With a negative time it also removes
     * what is new, unless that is known to be in use. Failures wait for the next sweep.
     */
    default void sweep(String folder, int depth, Duration keepPartial) {}

    /**
     * Makes an empty file under one of {@link ProbeNames}. It need not be durable. Returns false if there is no room,
     * but the folder is on a local file system where a file that is replaced always shows another inode.
     */
    default boolean createProbe(String name) throws IOException {
        throw new IOException("it is not on a disk");
    }

    /** Removes from a folder the probes of processes that were killed. */
    default void sweepProbes(String folder) {}

    /** Says whether a stored file was written with this many bytes. */
    default boolean hasSize(String name, FileInfo found, long size) throws IOException {
        return found.size() == size;
    }

    /** Says whether a link points to a folder. This is the one look through a link, and it only picks an error. */
    default boolean leadsToFolder(String link) {
        return false;
    }

    /** Returns the name under which a regular file is really kept. Does not block. */
    default String storedName(String name) {
        return name;
    }

    /** Returns where a regular file is on this machine, or null if the backend keeps it elsewhere. Does not block. */
    default @Nullable Path localPath(String name) {
        return null;
    }

    @Override
    void close();
}
