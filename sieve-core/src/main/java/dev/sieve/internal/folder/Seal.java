package dev.sieve.internal.folder;

import dev.sieve.internal.link.Link;
import dev.sieve.internal.pipeline.Store;
import dev.sieve.internal.shelf.Seekable;
import dev.sieve.internal.wire.Entry;
import java.io.IOException;

/** Encrypts one request's files on their way into a store, which then sees only ciphertext. */
public interface Seal {
    interface Factory {
        /** The work that the seal does ends when the session does. */
        Seal during(Link link);
    }

    /** Opens a stored file. */
    interface Opener {
        Seekable open() throws IOException;
    }

    /** Returns what is added to the name of each file. */
    String suffix();

    /** Says whether a stored file that has an entry's time may pass for it. That takes no key, and seldom a read. */
    boolean holds(Entry entry, long storedBytes, Opener stored) throws IOException;

    /** Returns an entry that passes its content, sealed, to one that is written in order and never resumed. */
    Store.Incoming around(Store.Incoming ciphertext);
}
