package dev.sieve.client.watch;

import dev.sieve.TransferListener;
import dev.sieve.TransferReport;

/**
 * Hears of a {@link Watcher}'s work, on the thread that runs it, except that notes may also come from another. A file
 * that keeps failing for the same reason is heard of once, and again when it arrives.
 */
public interface WatchListener extends TransferListener {
    /** A batch has ended, and {@link #onFile} has heard of at least one of its files. */
    default void onBatch(TransferReport report) {}
}
