package dev.sieve;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A failure that ends a whole request. The message is one line: the cause, then the next step. */
public final class SieveException extends IOException {
    /** What went wrong, in the terms that a script acts on. */
    public enum Kind {
        /** Anything else, such as a peer that breaks the protocol. */
        OTHER(1),
        /** Bad options, keys or configuration. */
        USAGE(2),
        /** The peer is unreachable, or the connection was lost. Trying again may help. */
        CONNECTION(3),
        /** A certificate or a request was refused. */
        REFUSED(4),
        /** Data failed authentication. */
        INTEGRITY(5),
        /** The destination could not store it. */
        STORAGE(7);

        private final int exitCode;

        Kind(int exitCode) {
            this.exitCode = exitCode;
        }

        /** Returns the status with which the {@code sieve} command exits. */
        public int exitCode() {
            return exitCode;
        }
    }

    private final Kind kind;

    public SieveException(Kind kind, String message) {
        this(kind, message, null);
    }

    public SieveException(Kind kind, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }
}
