package dev.sieve.internal.folder;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.sieve.internal.os.Workers;
import dev.sieve.internal.protocol.Answers;
import dev.sieve.internal.protocol.Attributes;
import dev.sieve.internal.protocol.Verdict;
import dev.sieve.internal.transfer.Store;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** A file on its way into a folder. */
final class IncomingFile implements Store.Incoming {
    /** A smaller file is sent again sooner than it is resumed. */
    static final long RESUMABLE_BYTES = 256 * 1024;

    private static final long FLUSH_EVERY_BYTES = 64 << 20;

    private final FolderStore store;

    private final Path target;
    private final boolean resumable;

    private @Nullable Draft draft;
    private boolean holdsResumeSlot;
    private Future<?> background = CompletableFuture.completedFuture(null);
    private long flushedAt;

    IncomingFile(FolderStore store, Path target, boolean resumable) {
        this.store = store;

        this.target = target;
        this.resumable = resumable;
    }

    @Override
    public Answers.Wanted held() throws IOException {
        if (!resumable || !Files.exists(TempFiles.partialFor(target), NOFOLLOW_LINKS)) return Answers.Wanted.WHOLE;
        holdsResumeSlot = store.resumeSlots().tryAcquire();
        if (!holdsResumeSlot) return Answers.Wanted.WHOLE;
        draft = Draft.partial(target);
        if (draft == null) {
            draft = Draft.scratch(target);
            draft.copyPartial();
        }
        return draft.describe();
    }

    @Override
    public void begin(long keptBytes) throws IOException {
        boolean fresh = draft == null && !resumable;
        if (draft == null && resumable) draft = Draft.partial(target);
        if (draft == null) draft = Draft.scratch(target);
        if (!fresh) draft.truncate(keptBytes);
        releaseResumeSlot();
    }

    @Override
    public void write(long position, ByteBuffer[] content) throws IOException {
        Draft writing = requireNonNull(draft);
        writing.write(position, content);
        if (position - flushedAt >= FLUSH_EVERY_BYTES && background.isDone()) {
            Workers.await(background); // The system reports a failed write-back only once.
            flushedAt = position;
            background = store.syncs().inBackground(writing::flush);
        }
    }

    @Override
    public void end(long size, Attributes attributes) throws IOException {
        Draft finishing = requireNonNull(draft);
        Workers.await(background);
        background = store.syncs().soon(() -> finishing.finish(size, attributes));
    }

    @Override
    public Verdict publish() throws IOException {
        Workers.await(background);
        Draft finished = requireNonNull(draft);
        Verdict verdict = store.publish(finished.path(), target);
        finished.published();
        draft = null;
        if (resumable) TempFiles.supersede(TempFiles.partialFor(target));
        return verdict;
    }

    @Override
    public void abandon(boolean keep) {
        releaseResumeSlot();
        if (draft == null) return;
        boolean sound = true;
        try {
            Workers.await(background);
        } catch (IOException e) {
            sound = false;
        }
        draft.abandon(keep && resumable && sound);
        draft = null;
    }

    private void releaseResumeSlot() {
        if (holdsResumeSlot) store.resumeSlots().release();
        holdsResumeSlot = false;
    }
}
