package dev.sieve.internal.folder;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.sieve.internal.mark.Chunk;
import dev.sieve.internal.mark.DocumentChangedException;
import dev.sieve.internal.mark.MarkedStream;
import dev.sieve.internal.mark.UniformMarker;
import dev.sieve.internal.protocol.Answers;
import dev.sieve.internal.protocol.Attributes;
import dev.sieve.internal.store.OwnerOnly;
import dev.sieve.internal.transfer.ContentDigest;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An unfinished file, open for writing and readable by its owner alone: a partial file that a later attempt can find
 * and resume, or a scratch file that none can. Used by one thread at a time.
 */
final class Draft {
    private static final FileAttribute<?>[] OWNER_ONLY = OwnerOnly.file();
    private static final Set<OpenOption> CREATE =
            Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.READ, StandardOpenOption.WRITE);
    private static final int COPY_BYTES = 256 * 1024;

    private final Path target;
    private final FileChannel channel;
    private Path path;
    private boolean partial;
    private long position;
    /** Stays open until the end, because closing any descriptor of a file drops our lock on it. */
    private @Nullable DiskFile reader;

    private Draft(Path target, Path path, FileChannel channel, boolean partial) {
        this.target = target;
        this.path = path;
        this.channel = channel;
        this.partial = partial;
    }

    static Draft scratch(Path target) throws IOException {
        Path path = TempFiles.claimScratch(target);
        try {
            return new Draft(target, path, FileChannel.open(path, CREATE, OWNER_ONLY), false);
        } catch (IOException e) {
            TempFiles.release(path);
            throw e;
        }
    }

    /** Opens or creates the partial file of {@code target}, or returns null if another transfer has it. */
    static @Nullable Draft partial(Path target) throws IOException {
        Path path = TempFiles.partialFor(target);
        if (!TempFiles.claim(path)) return null;
        FileChannel channel = null;
        try {
            Stat before = Stat.ifExists(path);
            channel = before == null
                    ? FileChannel.open(path, CREATE, OWNER_ONLY)
                    : FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE, NOFOLLOW_LINKS);
            // Another process may have published the file, and so let go of it, between our opening and locking.
            if (channel.tryLock() != null && (before == null || before.isSameFile(Stat.of(path)))) {
                return new Draft(target, path, channel, true);
            }
        } catch (IOException | OverlappingFileLockException taken) {
            // If the trouble is with the folder, making a scratch file will name it.
        }
        TempFiles.release(path);
        if (channel != null) channel.close();
        return null;
    }

    /** Fills a scratch file from the partial file that a session which has not yet timed out still holds. */
    void copyPartial() throws IOException {
        try (DiskFile held = new DiskFile(TempFiles.partialFor(target));
                MarkedStream chunks = UniformMarker.ALL_SECRET.open(held, COPY_BYTES, note -> {})) {
            long end = 0;
            for (Chunk chunk = chunks.next(); chunk != null; chunk = chunks.next()) {
                try {
                    write(end + chunk.holeBytes(), chunk.content().nioBuffers());
                    end += chunk.holeBytes() + chunk.length();
                } finally {
                    chunk.release();
                }
            }
        } catch (NoSuchFileException | DocumentChangedException e) {
            // The sender checks whatever was copied.
        }
    }

    Answers.Wanted describe() throws IOException {
        reader = new DiskFile(path);
        return reader.size() == 0 ? Answers.Wanted.WHOLE : ContentDigest.describe(reader);
    }

    void truncate(long size) throws IOException {
        channel.truncate(size);
        position = channel.position();
    }

    void write(long at, ByteBuffer[] content) throws IOException {
        if (at != position) channel.position(at);
        position = at;
        while (content[content.length - 1].hasRemaining()) position += channel.write(content);
    }

    /** May run beside writes, so that the disk works while the network does. */
    void flush() throws IOException {
        channel.force(false);
    }

    /** Makes it durable with its length and attributes, and closes it. */
    void finish(long size, Attributes attributes) throws IOException {
        if (position < size && channel.size() < size) write(size - 1, new ByteBuffer[] {ByteBuffer.allocate(1)});
        if (partial) {
            // The long wait comes while it can still be resumed. Setting its time drops the lock.
            flush();
            moveToScratch();
        }
        Stat.setModified(path, attributes.modified());
        Stat.setPermissions(path, attributes.mode());
        channel.force(true);
        close();
    }

    private void close() throws IOException {
        try (channel) {
            if (reader != null) reader.close();
        }
    }

    private void moveToScratch() throws IOException {
        Path scratch = TempFiles.claimScratch(target);
        Path abandoned = scratch;
        try {
            Files.move(path, scratch, StandardCopyOption.ATOMIC_MOVE);
            abandoned = path;
            path = scratch;
            partial = false;
        } finally {
            TempFiles.release(abandoned);
        }
    }

    Path path() {
        return path;
    }

    /** Lets go after it has been renamed to its target. */
    void published() {
        TempFiles.release(path);
    }

    /** Lets go, leaving it as the partial file if that is wanted and possible. */
    void abandon(boolean keep) {
        try (Closeable closing = this::close) {
            if (!keep) TempFiles.deleteQuietly(path);
            else if (!partial) becomePartial();
        } catch (IOException e) {
            TempFiles.deleteQuietly(path);
        }
        TempFiles.release(path);
    }

    private void becomePartial() throws IOException {
        Path wanted = TempFiles.partialFor(target);
        if (!TempFiles.claim(wanted)) throw new FileAlreadyExistsException(null);
        try {
            Stat.setPermissions(path, 0600);
            Files.setLastModifiedTime(path, FileTime.from(Instant.now()));
            Files.move(path, wanted, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            TempFiles.release(wanted);
        }
    }
}
