package dev.sieve.internal.folder;

import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.store.RangeReader;
import dev.sieve.internal.transfer.Store;
import java.io.IOException;

/** Encrypts one request's files on their way into a store, which then sees only ciphertext. */
public interface Seal {
    interface Factory {
        /** The work that the seal does ends when the session does. */
        Seal during(Link link);
    }

    /** Opens a stored file. */
    interface Opener {
        RangeReader open() throws IOException;
    }

    /** Returns what is added to the name of each file. */
    String suffix();

    /** Says whether a stored file that has an entry's time may pass for it. That takes no key, and seldom a read. */
    boolean holds(Entry entry, long storedBytes, Opener stored) throws IOException;

    /** Returns an entry that passes its content, sealed, to one that is written in order and never resumed. */
    Store.Incoming around(Store.Incoming ciphertext);
}
