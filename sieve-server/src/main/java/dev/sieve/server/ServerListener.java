package dev.sieve.server;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Hears what a server does. Each session's events come in order and several sessions' at once, so it must be
 * thread-safe. A slow listener slows only the session that called, until that one's client has gone. Names and reasons come from peers: escape them before printing.
 */
public interface ServerListener {
    /**
     * An authenticated client.
     *
     * @param name the common name in its certificate
     * @param address where its first channel came from, as {@code HOST:PORT}
     */
    record Client(String name, String address) {}

    /**
     * What ties a file to the view that a monitor saw of it, and to the marking that its sender declared. A field that
     * does not apply is empty, or 0.
     *
     * @param session the id of an inspected session, in hex
     * @param document the view's number in that session
     * @param clearSha256 the digest of the view, if it came whole
     * @param marking the kind of marking, such as {@code tags} or {@code policy}
     * @param policy the digest of the policy, or of the kind if the marking has none
     */
    record Evidence(String session, long document, String clearSha256, String marking, String policy) {}

    /** A client has been admitted. It may still have to wait for its turn. */
    default void onSessionStart(Client client) {}

    /** A session is over; {@code failure} is null if it ended in good order. */
    default void onSessionEnd(Client client, @Nullable SieveException failure) {}

    /**
     * A file that a client offered has reached its final state.
     *
     * @param result its path is relative to the served folder
     * @param stored where it now lies, if it is a regular file that was just stored
     */
    default void onReceived(Client client, FileResult result, @Nullable Path stored) {}

    /** As above, with the evidence. The server calls this one. */
    default void onReceived(Client client, FileResult result, @Nullable Path stored, Evidence evidence) {
        onReceived(client, result, stored);
    }

    /** A client has deleted a file, a link or a folder. The path is relative to the served folder. */
    default void onDeleted(Client client, String path) {}

    /** A file that a client asked for has reached its final state. */
    default void onServed(Client client, FileResult result) {}

    /** A {@link ReceiveHook} that reports to this listener has failed on a stored file, or never ran on it. */
    default void onHookFailed(Client client, String path, String reason) {}

    /** A connection was turned away before it became part of a session. */
    default void onRefused(String address, String reason) {}

    /** Something needs the operator's attention. */
    default void onWarning(String warning) {}
}
