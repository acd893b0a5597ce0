package dev.sieve.policy.internal;

import java.io.IOException;
import java.nio.ByteBuffer;

/** Takes a document's bytes in order, and writes marks in a {@link MarkSet}. */
interface Analysis {
    void add(ByteBuffer bytes) throws IOException;

    /** After this, every mark is final. */
    void end() throws IOException;

    /** Returns the offset before which every mark is final. */
    long decided();
}
