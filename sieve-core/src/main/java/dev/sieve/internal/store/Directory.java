package dev.sieve.internal.store;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An open folder, and the system calls on the names in it. A name is one part, or {@link #SELF}, and no call follows a
 * link. Several threads may use it at once. It stays open until each {@link #retain} is matched by a close.
 */
interface Directory extends Closeable {
    String SELF = ".";

    enum Access {
        READ,
        UPDATE,
        /** Makes a new file for its owner alone, and fails if the name is taken. */
        CREATE_PRIVATE,
        /** Makes a new file with the mode that the umask allows, and fails if the name is taken. */
        CREATE
    }

    /** The names in a folder, in no order. */
    interface Reader extends Closeable {
        /** Returns null at the end. */
        @Nullable
        String next() throws IOException;

        @Override
        void close();
    }

    /** A whole file system. A sync reports every failure to write to it since this was opened. */
    interface FileSystemHandle extends Closeable {
        void sync() throws IOException;

        @Override
        void close();
    }

    /** Returns null if nothing has the name. */
    @Nullable
    FileInfo stat(String name) throws IOException;

    /** Returns null if no folder has the name. */
    @Nullable
    Directory openFolder(String name) throws IOException;

    /** Throws NoSuchFileException if the name is not that of a regular file. */
    FileHandle openFile(String name, Access access) throws IOException;

    Reader read() throws IOException;

    void makeFolder(String name, boolean ownerOnly) throws IOException;

    void makeLink(String name, String target) throws IOException;

    /** Takes a folder of the same class. */
    void makeHardLink(String name, Directory from, String existing) throws IOException;

    /** Replaces whatever file or link has the new name, in one step. */
    void rename(String from, String to) throws IOException;

    void remove(String name, boolean folder) throws IOException;

    void setMode(String name, int mode) throws IOException;

    void setModified(String name, Instant time) throws IOException;

    /** Makes the present state of a file or folder durable. */
    void sync(String name) throws IOException;

    /** Returns what tells this folder from another that has taken its name, as far as that can be known. */
    Object identity() throws IOException;

    /** Returns a number that tells this folder's file system from others. */
    default long device() throws IOException {
        return 0;
    }

    /** Returns null unless one call can sync this folder's whole file system as surely as a call for each file. */
    default @Nullable FileSystemHandle openFileSystem() {
        return null;
    }

    /** On a file system that {@link #openFileSystem} accepts, says whether this folder may ignore case. */
    default boolean mayIgnoreCase() {
        return true;
    }

    default Directory retain() {
        return this;
    }

    @Override
    default void close() {}

    static NoSuchFileException notRegular(String name) {
        return new NoSuchFileException(name, null, "it is no longer a regular file");
    }
}
