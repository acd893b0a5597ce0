package dev.sieve.internal.transfer;

import dev.sieve.SieveException;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.store.Cancellation;
import java.io.IOException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Opens a long file and checks its markup before its turn comes, while the session is set up or the file before it is
 * sent. The reader then takes that very reading over, so nothing leaves that the check has not seen.
 */
public final class EarlyCheck implements AutoCloseable {
    /** A walk finds the folders that lead to its first file before that file. */
    static final int MAX_FOLDERS_AHEAD = 8;

    private final SourceItem item;
    private final SendOptions options;
    private volatile Cancellation session = Cancellation.NEVER;
    private volatile boolean cancelled;
    private boolean taken;

    // Guarded by this.
    private boolean started;
    private @Nullable FileReading reading;

    private EarlyCheck(SourceItem item, SendOptions options) {
        this.item = item;
        this.options = options;
    }

    /** Starts a check, or returns null if opening the file takes too little time to be worth one. */
    static @Nullable EarlyCheck start(SourceItem item, SendOptions options, Executor workers) {
        if (!options.marker().clearsByContent() || item.entry().size() <= Protocol.MAX_BLOCK_BYTES) return null;
        EarlyCheck check = new EarlyCheck(item, options);
        workers.execute(check::open);
        return check;
    }

    /** Starts on a walk's first file, given its first item. The walk must stay open until the check is closed. */
    public static @Nullable EarlyCheck startFirst(Source walk, SourceItem first, SendOptions options, Executor workers)
            throws SieveException {
        if (!options.marker().clearsByContent()) return null;
        SourceItem item = first;
        for (int i = 0; i < MAX_FOLDERS_AHEAD && item != null && !item.entry().hasContent() && !walk.isOver(); i++) {
            item = walk.step(unsent -> {});
        }
        return item == null ? null : start(item, options, workers);
    }

    /** Waits for the reading and returns it. Returns null if there is none of this file as the walk has found it. */
    @Nullable
    FileReading takeFor(SourceItem wanted, Cancellation cancellation) {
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

    private synchronized void open() {
        if (started) return;
        started = true;
        try {
            reading = new FileReading(item, 1, options, this::checkWanted);
        } catch (IOException | RuntimeException e) {
            // The reader opens the file itself, and reports what goes wrong then.
        }
    }

    /** Waits for the check if it is running. One that has not started never will. */
    private synchronized @Nullable FileReading take() {
        taken = true;
        started = true;
        return reading;
    }

    @Override
    public void close() {
        if (taken) return;
        cancel();
        FileReading unused = take();
        if (unused != null) unused.close();
    }
}
