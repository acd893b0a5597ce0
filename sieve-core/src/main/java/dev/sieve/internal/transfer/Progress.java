package dev.sieve.internal.transfer;

import dev.sieve.TransferListener;
import dev.sieve.internal.protocol.Entry;

/** Tells a listener how far the wanted entries have got. */
final class Progress {
    private final TransferListener listener;
    private long doneBytes;
    private long knownBytes;

    Progress(TransferListener listener) {
        this.listener = listener;
    }

    void expect(Entry entry) {
        knownBytes += entry.size();
    }

    void advance(long bytes) {
        doneBytes += bytes;
        listener.onProgress(doneBytes, Math.max(knownBytes, doneBytes));
    }
}
