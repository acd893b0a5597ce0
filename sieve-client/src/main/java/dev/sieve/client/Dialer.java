package dev.sieve.client;

import dev.sieve.SieveException;
import dev.sieve.internal.protocol.Attempt;
import dev.sieve.internal.protocol.Link;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Opens the channels to one server. It holds whatever outlives a session. */
interface Dialer extends AutoCloseable {
    /** A session's way to its server. */
    interface Route {
        Link link();

        /** Opens one more channel, or gives one a new connection. */
        CompletableFuture<?> join(int lane, Duration limit);

        /** Throws the explanation of a failed join, unless the session may go on without that channel. */
        void checkDispensable(IOException failure) throws SieveException;
    }

    /** Opens a session's first channel. */
    Route open(Link.Settings settings, Attempt attempt) throws SieveException;

    /** Closes whatever is open, which fails a greeting that is under way. */
    void hangUp();

    @Override
    void close();
}
