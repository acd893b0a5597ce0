package dev.sieve;

import dev.sieve.internal.Internal;

/**
 * What became of one file or link, or of a folder that failed.
 *
 * @param path the name within the transfer; it may hold any character, so escape it before printing
 * @param size the length of the whole file, or 0 if that is not known
 * @param secureBytes content that travelled inside TLS
 * @param plainBytes content that travelled clear; holes and resumed parts count as neither
 * @param detail the reason in words, or empty
 */
public record FileResult(String path, Outcome outcome, long size, long secureBytes, long plainBytes, String detail) {
    /** The three states that scripts see. */
    public enum Status {
        SENT,
        SKIPPED,
        FAILED
    }

    /** The state with its reason. */
    public enum Outcome {
        /** It is whole and durable at the destination; in a dry run, it would be sent. */
        STORED(Status.SENT),
        /** The destination has it already. */
        UNCHANGED(Status.SKIPPED),
        /** It was left out on purpose: a device, an unsafe link, or a name that the receiver keeps. */
        PASSED_OVER(Status.SKIPPED),
        /** The sender could not read it, or not in one consistent state. */
        UNREADABLE(Status.FAILED),
        /** The receiver could not store it. */
        UNSTORABLE(Status.FAILED),
        /** The receiver's disk is full. */
        NO_SPACE(Status.FAILED),
        /** Its name leads out of the receiver's folder, or is reserved. */
        FORBIDDEN(Status.FAILED),
        /** The session ended, or the sender gave up, while it was on its way. Only a server's listener hears of this. */
        INTERRUPTED(Status.FAILED),
        /** It should have been deleted and is still there, or a strict transfer passed it over. */
        NOT_MIRRORED(Status.FAILED);

        private final Status status;

        Outcome(Status status) {
            this.status = status;
        }

        public Status status() {
            return status;
        }
    }

    /** Returns the result for a file of which no content travelled. */
    @Internal
    public static FileResult unsent(String path, Outcome outcome, String detail) {
        return new FileResult(path, outcome, 0, 0, 0, detail);
    }

    /** Returns this result under another name. */
    @Internal
    public FileResult withPath(String name) {
        return new FileResult(name, outcome, size, secureBytes, plainBytes, detail);
    }

    public Status status() {
        return outcome.status();
    }

    /** Returns the content that travelled. */
    public long bytes() {
        return secureBytes + plainBytes;
    }
}
