package dev.sieve.internal.mark;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A document as marked chunks, in order. The buffer that was marked is the buffer that is handed out. */
public interface MarkedStream extends Closeable {
    /** Returns the next chunk, which the caller releases, or null at the end. */
    @Nullable
    Chunk next() throws IOException;

    /** Returns the policy's rules that marked anything between two indexes of the last chunk. */
    default List<String> rulesOf(int from, int to) {
        return List.of();
    }

    /** Returns the format that the marks follow, if they follow one. */
    default @Nullable Shape shape() {
        return null;
    }

    /** Returns the length of the secure or the plain list, as far as it was known on opening. */
    long expectedBytes(boolean secret);

    /** After the last chunk of a file, reads it again and says whether it still holds what was handed out. */
    boolean stillMatches() throws IOException;

    @Override
    default void close() throws IOException {}
}
