package dev.sieve;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A failure that ends a whole request. Its message is one line: the {@link #reason()}, then the {@link #advice()}. A
 * program can replace the advice with its own.
 */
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

    private static final String SEPARATOR = "; ";

    private final Kind kind;
    private final String reason;
    private final String advice;

    public SieveException(Kind kind, String message) {
        this(kind, message, null);
    }

    /** Takes what follows the last semicolon and space in the message as the advice. */
    public SieveException(Kind kind, String message, @Nullable Throwable cause) {
        this(kind, message, message == null ? -1 : message.lastIndexOf(SEPARATOR), cause);
    }

    /** Takes the reason and the advice separately. The advice may be empty. */
    public SieveException(Kind kind, String reason, String advice, @Nullable Throwable cause) {
        this(
                kind,
                advice.isEmpty() ? reason : reason + SEPARATOR + advice,
                advice.isEmpty() ? -1 : reason.length(),
                cause);
    }

    private SieveException(Kind kind, String message, int separatorAt, @Nullable Throwable cause) {
        super(message, cause);
        this.kind = kind;
        reason = separatorAt < 0 ? message : message.substring(0, separatorAt);
        advice = separatorAt < 0 ? "" : message.substring(separatorAt + SEPARATOR.length());
    }

    /** Returns what went wrong. */
    public String reason() {
        return reason;
    }

    /** Returns what to do next, or an empty string. */
    public String advice() {
        return advice;
    }

    public Kind kind() {
        return kind;
    }
}
