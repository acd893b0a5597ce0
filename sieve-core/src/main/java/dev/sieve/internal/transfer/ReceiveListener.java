package dev.sieve.internal.transfer;

import dev.sieve.FileResult;
import dev.sieve.TransferListener;
import dev.sieve.internal.protocol.Entry;

/** Follows a receiver, on its coordinator's thread. */
public interface ReceiveListener extends TransferListener {
    /** An entry has reached its final state. The place is its name in the backend. */
    default void onEntry(Entry entry, String place, FileResult result) {
        onFile(result);
    }

    /** Something has been deleted. Unlike the name that {@link #onDeleted} hears, this one is the backend's. */
    default void onRemoved(String storedName) {}
}
