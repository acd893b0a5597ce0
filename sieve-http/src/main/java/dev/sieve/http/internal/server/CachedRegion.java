package dev.sieve.http.internal.server;

import io.netty.channel.DefaultFileRegion;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * Part of a file that the kernel sends without a copy. That happens on an event loop, where a wait for the disk would
 * hold up other clients, so the part is first brought into the page cache by sending it to the null device.
 */
final class CachedRegion extends DefaultFileRegion {
    private static final WritableByteChannel NOWHERE = openNowhere();

    private CachedRegion(FileChannel file, long position, long bytes) {
        super(file, position, bytes);
    }

    /** Blocks until the bytes are in memory. */
    static CachedRegion load(FileChannel file, long position, long bytes) throws IOException {
        for (long done = 0; done < bytes; ) {
            long moved = file.transferTo(position + done, bytes - done, NOWHERE);
            if (moved == 0) throw new EOFException("the file shrank while it was read");
            done += moved;
        }
        return new CachedRegion(file, position, bytes);
    }

    /** The file stays open for the next part. */
    @Override
    protected void deallocate() {}

    private static WritableByteChannel openNowhere() {
        try {
            return FileChannel.open(Path.of("/dev/null"), StandardOpenOption.WRITE);
        } catch (IOException absent) {
            return Channels.newChannel(OutputStream.nullOutputStream());
        }
    }
}
