package dev.sieve.policy.internal.format;

import dev.sieve.policy.internal.text.Limits;
import dev.sieve.policy.internal.text.PendingMarks;
import dev.sieve.policy.internal.text.Piece;

/** The reasons to hide a value that no path or column makes secret. */
enum ValueDoubt {
    LONG("is longer than " + Limits.inWords(Limits.VALUE_BYTES)),
    NESTED("may hold JSON, XML or a table of its own, which paths and columns do not reach into");

    private final String problem;

    ValueDoubt(String problem) {
        this.problem = problem;
    }

    void warn(PendingMarks marks, Piece piece, int at) {
        marks.warn(name(), () -> piece.lineOf(at) + ": a value " + problem + "; such values go over TLS");
    }
}
