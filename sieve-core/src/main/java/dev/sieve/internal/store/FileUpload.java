package dev.sieve.internal.store;

import static java.util.Objects.requireNonNull;

import dev.sieve.internal.os.Workers;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A file that is written under a temporary name. Its methods are synchronized because a retry may displace it. */
final class FileUpload extends DiskUpload {
    /** An upload that has written nothing for this long gives way to another of the same source. */
    private static final long STALLED_NANOS = TimeUnit.SECONDS.toNanos(2);

    /** The uploads in this process that may be large and have not finished, by the keys of their names. */
    private static final Map<String, FileUpload> UNFINISHED = new ConcurrentHashMap<>();

    private final FileInfo wanted;
    private final boolean resumable;
    private final Syncs syncs;
    private final Semaphore resumeSlots;

    private @Nullable TempFile temp;
    private boolean holdsResumeSlot;
    private boolean displaced;
    private boolean finished;
    private long activeNanos = System.nanoTime();
    private Future<?> finishing = CompletableFuture.completedFuture(null);

    /** The number under which the volume will sync the content, or 0 if the file has its own sync. */
    private long change;

    FileUpload(Target target, FileInfo wanted, Syncs syncs, Semaphore resumeSlots) {
        super(target);
        this.wanted = wanted;
        this.syncs = syncs;
        this.resumeSlots = resumeSlots;
        resumable = wanted.isFile() && wanted.size() > TempFile.SMALL_BYTES;
    }

    @Override
    public synchronized @Nullable OpenFile partial() throws IOException {
        if (!resumable) return null;
        if (temp == null) {
            displaceEarlierAttempt();
            try (Directory folder = parent()) {
                String partial = Names.last(TempNames.partialFor(name));
                holdsResumeSlot = folder.stat(partial) != null && resumeSlots.tryAcquire();
                if (!holdsResumeSlot) return null;
                if (!openTemp()) copy(folder, partial, temp());
            }
        }
        OpenFile content = temp().content();
        return content.size() == 0 ? null : content;
    }

    /** A client may retry long before its dead session times out. Two copies of the file might not fit. */
    private void displaceEarlierAttempt() throws IOException {
        FileUpload earlier = mayBeLarge() ? UNFINISHED.get(folders.key(name)) : null;
        if (earlier != null && earlier.wanted.equals(wanted)) earlier.giveWayIfStalled();
    }

    private synchronized void giveWayIfStalled() throws InterruptedIOException {
        long seenNanos = activeNanos;
        while (temp != null && !finished && activeNanos == seenNanos) {
            long restNanos = seenNanos + STALLED_NANOS - System.nanoTime();
            if (restNanos <= 0) {
                displaced = true;
                abandon(true);
                return;
            }
            try {
                TimeUnit.NANOSECONDS.timedWait(this, restNanos);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("interrupted");
            }
        }
    }

    /** Says whether it got the partial file, and not a scratch file. */
    private boolean openTemp() throws IOException {
        TempFile partial = resumable ? TempFile.partial(folders, name) : null;
        temp = partial != null ? partial : TempFile.scratch(folders, name, Directory.Access.CREATE_PRIVATE);
        activeNanos = System.nanoTime();
        if (mayBeLarge()) UNFINISHED.putIfAbsent(folders.key(name), this);
        return partial != null;
    }

    private boolean mayBeLarge() {
        return resumable || !wanted.isFile();
    }

    private TempFile temp() throws IOException {
        if (displaced) throw new IOException("it stalled, and another transfer of the same file has taken over");
        return requireNonNull(temp);
    }

    /** Copies the partial file that another process, or a transfer of another source, still holds. */
    private static void copy(Directory folder, String partial, TempFile into) throws IOException {
        try (FileHandle file = folder.openFile(partial, Directory.Access.READ)) {
            if (!TempFile.isOurs(folder, file)) return;
            LocalCopy.content(new DiskFile(file, file.opened(), Instant.MAX, false), into::write, Cancellation.NEVER);
        } catch (NoSuchFileException | AccessDeniedException | EOFException changedOrNotOurs) {
            // The sender checks whatever was copied.
        }
    }

    @Override
    public synchronized void begin(long keptBytes) throws IOException {
        boolean empty = false;
        if (temp == null && !displaced) {
            displaceEarlierAttempt();
            empty = !openTemp();
        }
        if (!empty) temp().truncate(keptBytes);
        releaseResumeSlot();
    }

    @Override
    public synchronized void write(long position, ByteBuffer[] content) throws IOException {
        temp().write(position, content);
        activeNanos = System.nanoTime();
        notifyAll();
    }

    @Override
    public synchronized void finish(long size, FileInfo.Metadata metadata) throws IOException {
        if (temp == null) begin(0);
        TempFile written = temp();
        stopWriting();
        finished = true;
        boolean many = syncs.fileFinished();
        if (many && volume != null && volume.isWorthwhile()) {
            complete(written, size, metadata, false);
            change = volume.noteChange();
        } else {
            finishing = syncs.soon(() -> complete(written, size, metadata, true));
        }
    }

    private void complete(TempFile written, long size, FileInfo.Metadata metadata, boolean sync) throws IOException {
        FileHandle file = written.finish(size, sync);
        setOrWarn("time", () -> file.setModified(metadata.modified()));
        if (wanted.metadata().extras().isEmpty()) {
            setOrWarn("mode", () -> file.setMode(metadata.mode() & PEER_BITS));
        } else {
            try (Directory folder = parent();
                    Descriptor held = ((LinuxFile) file).descriptor.retain()) {
                setExtras(
                        (LinuxDirectory) folder,
                        held,
                        file.stat(),
                        metadata.with(wanted.metadata().extras()));
            }
        }
        written.close(sync);
    }

    @Override
    synchronized boolean place(Commit commit) throws IOException {
        Workers.await(finishing);
        if (change > 0) requireNonNull(volume).sync(change);
        boolean placed = commit.rename(this, temp().name());
        temp().release();
        end();
        if (resumable) TempNames.supersede(folders, TempNames.partialFor(name));
        return placed;
    }

    @Override
    public synchronized void abandon(boolean keepPartial) {
        releaseResumeSlot();
        if (temp == null) return;
        boolean sound = true;
        try {
            Workers.await(finishing);
        } catch (IOException e) {
            sound = false;
        }
        temp.abandon(keepPartial && resumable && sound);
        stopWriting();
        end();
    }

    private void stopWriting() {
        if (mayBeLarge()) UNFINISHED.remove(folders.key(name), this);
        notifyAll();
    }

    private void end() {
        if (finished) syncs.fileEnded();
        finished = false;
        temp = null;
    }

    private void releaseResumeSlot() {
        if (holdsResumeSlot) resumeSlots.release();
        holdsResumeSlot = false;
    }
}
