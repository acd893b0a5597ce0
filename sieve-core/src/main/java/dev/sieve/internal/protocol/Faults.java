package dev.sieve.internal.protocol;

import dev.sieve.SieveException;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.text.Remedy;
import java.io.IOException;

/** The failures that end a session, by whose fault they are. */
public final class Faults {
    private Faults() {}

    /** An authenticated peer sent what the protocol forbids. */
    public static SieveException violation(String what) {
        return new SieveException(
                SieveException.Kind.OTHER,
                "the peer broke the protocol (" + what + "); check that both ends run a released version of sieve");
    }

    /** Something between the peers changed a plain channel. */
    public static SieveException forgery(int lane, String what) {
        return new SieveException(
                SieveException.Kind.INTEGRITY,
                "data on " + Lane.describe(lane) + " failed authentication (" + what
                        + "); something on the path alters traffic, so check it or " + Remedy.SEND_SECURE);
    }

    public static SieveException lost(String what) {
        return new SieveException(
                SieveException.Kind.CONNECTION, "the connection was lost (" + what + "); run it again to resume");
    }

    /** Returns a failure as it is, or as one of no known kind. */
    public static SieveException of(Throwable failure) {
        if (failure instanceof SieveException known) return known;
        if (failure instanceof OutOfMemoryError) {
            String message = "out of memory (" + failure.getMessage() + "); allow more, as with JAVA_OPTS=-Xmx1g";
            return new SieveException(SieveException.Kind.OTHER, message, failure);
        }
        String cause = failure instanceof IOException ? Causes.of(failure) : "internal error, " + failure;
        return new SieveException(SieveException.Kind.OTHER, cause, failure);
    }
}
