package dev.sieve.internal.store;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/**
 * A file that is open for reading, at the size that it had then. If its name is given to another file, it goes on
 * reading the old bytes or fails. Several threads may read it at once. With descriptors, opening waits for a
 * write call that is in progress.
 */
public interface OpenFile extends RangeReader {
    /** Describes the file as it was when it was opened. */
    FileInfo info();

    @Override
    default long size() {
        return info().size();
    }

    /**
     * Fills a buffer from a position. A stream is read in order, and stops short at its end.
     *
     * @throws java.io.EOFException if a file has become shorter
     */
    void readFully(long position, ByteBuffer into) throws IOException;

    /** Describes the open file as it is now. A backend whose files never change returns {@link #info}. */
    default FileInfo infoNow() throws IOException {
        return info();
    }

    /** Says whether anything shows that it was written to since it was opened. */
    default boolean hasChanged() throws IOException {
        return !infoNow().isSameState(info());
    }

    /** Says whether it can be read only in order, and gives other bytes each time, as when it is being encrypted. */
    default boolean readsOnce() {
        return false;
    }

    /** For a file that {@link #readsOnce}: says whether it still has the content that the last reading came from. */
    default boolean stillHoldsWhatWasRead() throws IOException {
        return false;
    }

    /** Describes the file that a stream comes from, as it was before the first read. Returns null if there is none. */
    default @Nullable FileInfo redirectedFrom() {
        return null;
    }

    /** Says whether the content ends where the size says. In /proc and /sys, and on some FUSE mounts, it does not. */
    default boolean endsAtItsSize() throws IOException {
        return true;
    }

    /** Says whether the file changed so shortly before it was opened that another write may leave its times alone. */
    default boolean wasJustWritten() {
        return false;
    }

    /** Returns the first offset from {@code position} on that is in no hole, at most the size. */
    default long nextData(long position) {
        return position;
    }

    /** Returns the first offset after {@code position} that is in a hole, at most the size. */
    default long nextHole(long position) {
        return size();
    }

    /** Returns a channel of exactly these bytes, for sending them without a copy, or null. It closes with this file. */
    default @Nullable FileChannel channel() throws IOException {
        return null;
    }
}
