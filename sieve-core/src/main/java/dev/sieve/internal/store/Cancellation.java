package dev.sieve.internal.store;

import dev.sieve.SieveException;

/** Lets long work notice that nobody waits for it any more. Any thread may ask. */
public interface Cancellation {
    Cancellation NEVER = () -> {};

    /** Throws the reason if the work has been cancelled. */
    void check() throws SieveException;
}
