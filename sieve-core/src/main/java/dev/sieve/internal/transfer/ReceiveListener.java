package dev.sieve.internal.transfer;

import dev.sieve.FileResult;
import dev.sieve.TransferListener;
import dev.sieve.internal.protocol.Entry;

/** Follows a receiver, on its coordinator's thread. */
public interface ReceiveListener extends TransferListener {
    /**
     * An entry has reached its final state.
     *
     * @param place its name in the backend
     * @param document the number of its view, or 0
     * @param clearSha256 at a server, the digest of its view if that came whole; or nothing
     */
    default void onEntry(Entry entry, String place, FileResult result, long document, String clearSha256) {
        onFile(result);
    }

    /** Something has been deleted. Unlike the name that {@link #onDeleted} hears, this one is the backend's. */
    default void onRemoved(String storedName) {}
}
