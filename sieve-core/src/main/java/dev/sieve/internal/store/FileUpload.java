package dev.sieve.internal.store;

import static java.util.Objects.requireNonNull;

import dev.sieve.internal.os.Workers;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** A file that is written under a temporary name. */
final class FileUpload extends DiskUpload {
    /** A smaller file is sent again sooner than it is resumed. */
    static final long RESUMABLE_BYTES = 256 * 1024;

    private static final int COPY_BYTES = 256 * 1024;

    private final boolean resumable;
    private final Syncs syncs;
    private final Semaphore resumeSlots;

    private @Nullable TempFile temp;
    private boolean holdsResumeSlot;
    private Future<?> finishing = CompletableFuture.completedFuture(null);

    FileUpload(Folders folders, String name, FileInfo wanted, Syncs syncs, Semaphore resumeSlots) {
        super(folders, name);
        this.syncs = syncs;
        this.resumeSlots = resumeSlots;
        resumable = wanted.isFile() && wanted.size() > RESUMABLE_BYTES;
    }

    @Override
    public @Nullable OpenFile partial() throws IOException {
        if (!resumable) return null;
        if (temp == null) {
            try (Directory folder = parent()) {
                String partial = Names.last(TempNames.partialFor(name));
                holdsResumeSlot = folder.stat(partial) != null && resumeSlots.tryAcquire();
                if (!holdsResumeSlot) return null;
                temp = TempFile.partial(folders, name);
                if (temp == null) {
                    temp = TempFile.scratch(folders, name, Directory.Access.CREATE_PRIVATE);
                    copy(folder, partial, temp);
                }
            }
        }
        OpenFile content = temp.content();
        return content.size() == 0 ? null : content;
    }

    /** Copies the partial file that a session which has not yet timed out still holds. */
    private static void copy(Directory folder, String partial, TempFile into) throws IOException {
        try (OpenFile held = DiskFile.open(folder, partial)) {
            ByteBuffer buffer = ByteBuffer.allocate(COPY_BYTES);
            for (long at = held.nextData(0); at < held.size(); at = held.nextData(at + buffer.limit())) {
                held.readFully(at, buffer.clear().limit((int) Math.min(COPY_BYTES, held.nextHole(at) - at)));
                into.write(at, new ByteBuffer[] {buffer.flip()});
            }
        } catch (NoSuchFileException | EOFException changed) {
            // The sender checks whatever was copied.
        }
    }

    @Override
    public void begin(long keptBytes) throws IOException {
        boolean fresh = temp == null && !resumable;
        if (temp == null && resumable) temp = TempFile.partial(folders, name);
        if (temp == null) temp = TempFile.scratch(folders, name, Directory.Access.CREATE_PRIVATE);
        if (!fresh) temp.truncate(keptBytes);
        releaseResumeSlot();
    }

    @Override
    public void write(long position, ByteBuffer[] content) throws IOException {
        requireNonNull(temp).write(position, content);
    }

    @Override
    public void finish(long size, FileInfo.Metadata metadata) throws IOException {
        if (temp == null) begin(0);
        TempFile written = requireNonNull(temp);
        finishing = syncs.soon(() -> {
            written.finish(size, new FileInfo.Metadata(metadata.mode() & 0777, metadata.modified()));
            written.syncAndClose();
        });
    }

    @Override
    boolean place(Commit commit) throws IOException {
        Workers.await(finishing);
        TempFile finished = requireNonNull(temp);
        boolean placed = commit.rename(this, finished.name());
        finished.release();
        temp = null;
        if (resumable) TempNames.supersede(folders, TempNames.partialFor(name));
        return placed;
    }

    @Override
    public void abandon(boolean keepPartial) {
        releaseResumeSlot();
        if (temp == null) return;
        boolean sound = true;
        try {
            Workers.await(finishing);
        } catch (IOException e) {
            sound = false;
        }
        temp.abandon(keepPartial && resumable && sound);
        temp = null;
    }

    private void releaseResumeSlot() {
        if (holdsResumeSlot) resumeSlots.release();
        holdsResumeSlot = false;
    }
}
