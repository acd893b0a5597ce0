package dev.sieve.internal.folder;

import dev.sieve.internal.os.Workers;
import dev.sieve.internal.store.OwnerOnly;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/** A file that appears under its name whole and durable, or not at all. Any thread may close it, to give it up. */
public final class NewFile implements WritableByteChannel {
    private static final long FLUSH_EVERY_BYTES = 64 << 20;

    private final Path target;
    private final Path scratch;
    private final FileChannel channel;
    private final Syncs syncs = new Syncs();
    private Future<?> flushing = CompletableFuture.completedFuture(null);
    private long unflushedBytes;

    public NewFile(Path target, boolean ownerOnly) throws IOException {
        this.target = target.toAbsolutePath();
        scratch = TempFiles.claimScratch(this.target);
        try {
            channel = FileChannel.open(
                    scratch,
                    Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
                    ownerOnly ? OwnerOnly.file() : new FileAttribute<?>[0]);
        } catch (IOException e) {
            TempFiles.release(scratch);
            throw e;
        }
    }

    /** Writes a small file for its owner alone, and refuses to replace one. */
    public static void createSecret(Path target, byte[] content) throws IOException {
        writeSecret(target, content, false);
    }

    /** As {@link #createSecret}, over any old file: a reader, or a crash, finds the old content or the new. */
    public static void replaceSecret(Path target, byte[] content) throws IOException {
        writeSecret(target, content, true);
    }

    private static void writeSecret(Path target, byte[] content, boolean replace) throws IOException {
        try (NewFile file = new NewFile(target, true)) {
            ByteBuffer rest = ByteBuffer.wrap(content);
            while (rest.hasRemaining()) file.write(rest);
            file.publish(replace);
        }
    }

    @Override
    public int write(ByteBuffer content) throws IOException {
        int bytes = channel.write(content);
        unflushedBytes += bytes;
        if (unflushedBytes >= FLUSH_EVERY_BYTES && flushing.isDone()) {
            Workers.await(flushing); // The system reports a failed write-back only once.
            unflushedBytes = 0;
            flushing = syncs.inBackground(() -> channel.force(false));
        }
        return bytes;
    }

    public void publish(boolean replace) throws IOException {
        Workers.await(flushing);
        channel.force(true);
        channel.close();
        if (replace) Files.move(scratch, target, StandardCopyOption.ATOMIC_MOVE);
        else moveUnlessTaken();
        // The name is the operator's, so its folder may be a link.
        Stat.force(Objects.requireNonNull(target.getParent()).toRealPath());
    }

    /** A move looks and then renames, so it could replace a key that was made in between. A link cannot. */
    private void moveUnlessTaken() throws IOException {
        try {
            Files.createLink(target, scratch);
        } catch (FileSystemException | UnsupportedOperationException takenOrNoHardLinks) {
            Files.move(scratch, target);
        }
        Files.deleteIfExists(scratch);
    }

    @Override
    public boolean isOpen() {
        return channel.isOpen();
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            TempFiles.deleteQuietly(scratch);
            TempFiles.release(scratch);
        }
    }
}
