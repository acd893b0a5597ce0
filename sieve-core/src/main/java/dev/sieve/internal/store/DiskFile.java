package dev.sieve.internal.store;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A regular file that is open for reading. A log that grows is read up to the size that it had then. */
final class DiskFile implements OpenFile {
    private final FileHandle file;
    private final FileInfo info;
    private final boolean justWritten;
    private final boolean ownsFile;

    DiskFile(FileHandle file, FileInfo info, Instant openedAt, boolean ownsFile) {
        this.file = file;
        this.info = info;
        this.ownsFile = ownsFile;
        justWritten = info.changed().plus(info.clockTick()).isAfter(openedAt);
    }

    static DiskFile open(Directory folder, String name) throws IOException {
        Instant now = Instant.now();
        FileHandle file = folder.openFile(name, Directory.Access.READ);
        return new DiskFile(file, file.opened(), now, true);
    }

    @Override
    public FileInfo info() {
        return info;
    }

    @Override
    public FileInfo infoNow() throws IOException {
        return file.stat();
    }

    @Override
    public boolean endsAtItsSize() throws IOException {
        long last = Math.max(0, size() - 1);
        ByteBuffer tail = ByteBuffer.allocate(2);
        file.read(last, tail);
        return last + tail.position() == size();
    }

    @Override
    public boolean wasJustWritten() {
        return justWritten;
    }

    @Override
    public void readFully(long position, ByteBuffer into) throws IOException {
        long origin = position - into.position();
        while (into.hasRemaining()) {
            if (!file.read(origin + into.position(), into)) throw new EOFException("the file shrank while it was read");
        }
    }

    @Override
    public ReadableByteChannel read(long position, long length) {
        return new RangeChannel(position, length, size()) {
            @Override
            protected int readAt(long from, ByteBuffer into) throws IOException {
                readFully(from, into);
                return into.position();
            }
        };
    }

    @Override
    public long nextData(long position) {
        return Math.min(size(), file.nextData(position));
    }

    @Override
    public long nextHole(long position) {
        long hole = file.nextHole(position);
        // A hole that was punched this instant must not stop the reader from moving on.
        return hole <= position ? size() : Math.min(size(), hole);
    }

    @Override
    public @Nullable FileChannel channel() throws IOException {
        return file.channel();
    }

    @Override
    public void close() throws IOException {
        if (ownsFile) file.close();
    }
}
