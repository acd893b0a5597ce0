package dev.sieve.internal.transfer;

import dev.sieve.SieveException;
import dev.sieve.internal.os.Workers;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.store.Cancellation;
import java.io.IOException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * Opens a long file and checks its markup before its turn comes, while the session is set up or the file before it is
 * sent. The reader then takes that very reading over, so nothing leaves that the check has not seen.
 */
public final class EarlyCheck implements AutoCloseable {
    /** A walk finds the folders that lead to its first file before that file. */
    static final int MAX_FOLDERS_AHEAD = 8;

    private final SourceItem item;
    private final FutureTask<FileReading> opening;
    private volatile Cancellation session = Cancellation.NEVER;
    private volatile boolean cancelled;
    private boolean taken;

    private EarlyCheck(SourceItem item, SendOptions options) {
        this.item = item;
        opening = new FutureTask<>(() -> new FileReading(item, 1, options, this::checkWanted));
    }

    /** Starts a check, or returns null if opening the file takes too little time to be worth one. */
    static @Nullable EarlyCheck start(SourceItem item, SendOptions options, Executor workers) {
        if (!options.marker().clearsByContent() || item.entry().size() <= Protocol.MAX_BLOCK_BYTES) return null;
        EarlyCheck check = new EarlyCheck(item, options);
        workers.execute(check.opening);
        return check;
    }

    /** Starts on a walk's first file, given its first item. The walk must stay open until the check is closed. */
    public static @Nullable EarlyCheck startFirst(Source walk, SourceItem first, SendOptions options)
            throws SieveException {
        if (!options.marker().clearsByContent()) return null;
        SourceItem item = first;
        for (int i = 0; i < MAX_FOLDERS_AHEAD && item != null && !item.entry().hasContent() && !walk.isOver(); i++) {
            item = walk.step(unsent -> {});
        }
        return item == null ? null : start(item, options, task -> Workers.once("sieve-check", task));
    }

    /** Returns the reading if it is of this file as the walk has found it, and otherwise closes it and returns null. */
    @Nullable
    FileReading takeFor(SourceItem wanted, Cancellation cancellation) throws IOException {
        if (taken
                || cancelled
                || !item.entry().name().equals(wanted.entry().name())
                || !item.found.isSameState(wanted.found)) {
            close();
            return null;
        }
        session = cancellation;
        return take();
    }

    /** Stops the check at its next read, without waiting. */
    void cancel() {
        cancelled = true;
    }

    private void checkWanted() throws SieveException {
        if (cancelled) throw new SieveException(SieveException.Kind.OTHER, "the check is no longer needed");
        session.check();
    }

    private FileReading take() throws IOException {
        taken = true;
        opening.run(); // If no worker has started it yet, this thread does.
        return Workers.await(opening);
    }

    @Override
    public void close() {
        if (taken) return;
        cancel();
        try {
            take().close();
        } catch (IOException nothingIsOpen) {
            // A check that fails closes its file.
        }
    }
}
