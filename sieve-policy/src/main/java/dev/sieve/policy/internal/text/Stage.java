package dev.sieve.policy.internal.text;

/** A rule that must see a document's pieces in order. It writes its marks in a {@link PendingMarks}. */
public interface Stage {
    void scan(Piece piece) throws Doubt;

    /** Returns the first offset that text still to come could make secret. */
    default long undecidedFrom() {
        return Long.MAX_VALUE;
    }
}
