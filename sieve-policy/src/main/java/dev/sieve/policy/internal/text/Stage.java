package dev.sieve.policy.internal.text;

import dev.sieve.internal.mark.Shape;
import org.jspecify.annotations.Nullable;

/** A rule that must see a document's pieces in order. It writes its marks in a {@link PendingMarks}. */
public interface Stage {
    void scan(Piece piece) throws Doubt;

    /** Returns the format that it follows, if any. */
    default @Nullable Shape shape() {
        return null;
    }

    /** Returns the first offset that text still to come could make secret. */
    default long undecidedFrom() {
        return Long.MAX_VALUE;
    }
}
