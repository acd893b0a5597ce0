package dev.sieve.bench.storage;

import java.io.IOException;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;

/** Plaintext by name. Every call starts afresh: it finds the file and unlocks its key. */
interface Source {
    void readAll(String name, WritableByteChannel out) throws IOException;

    /** Hands over all from a position on, as a player asks for it, and stops the work when the visit ends. */
    void seek(String name, long position, Visit visit) throws IOException;

    interface Visit {
        void accept(ReadableByteChannel plain) throws IOException;
    }
}
