package dev.sieve.monitor.internal;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Hears what a monitor sees, from several threads at once. Paths and notes come from the wire: escape them. */
public interface MonitorListener {
    /**
     * A document that has ended, or of which no more will come.
     *
     * @param path its name at the sender, or nothing
     * @param file where its view is, or null if that was not kept
     * @param clearSha256 the digest of the view, or nothing if that is incomplete
     * @param unchecked why the policy could not be applied to all of it, or nothing
     */
    record Seen(
            String session,
            long document,
            String path,
            @Nullable Path file,
            long bytes,
            String clearSha256,
            String unchecked) {
        public boolean complete() {
            return !clearSha256.isEmpty();
        }
    }

    void onDocument(Seen document);

    default void onFinding(String session, long document, long line, String rule) {}

    /** A relay has cut a session. */
    default void onBlocked(String session, String reason) {}

    default void onNote(String note) {}
}
