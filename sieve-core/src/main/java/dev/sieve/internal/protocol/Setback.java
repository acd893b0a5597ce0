package dev.sieve.internal.protocol;

import dev.sieve.SieveException;
import dev.sieve.SieveException.Kind;
import java.util.regex.Pattern;

/**
 * The failures that a client can do more about than their kind says. They go by their words, because an abort carries
 * nothing else. Every release has used these words, so they are part of the protocol.
 */
public enum Setback {
    /** The server ended the session before it took up a request. */
    DISMISSED(Kind.CONNECTION, "closed an idle session"),
    /** A further channel found no session to join, as happens when the server has just restarted. */
    SESSION_UNKNOWN(Kind.REFUSED, "a channel names no session|after its session had ended"),
    /** Frames did not arrive on a plain channel, while TLS worked. */
    PLAIN_STALLED(Kind.CONNECTION, "\\(plain channel \\d+ stalled"),
    /** A plain channel was the first to break. The others may have broken just after it. */
    PLAIN_BROKEN(Kind.CONNECTION, "\\(plain channel \\d+( was closed|: )");

    private final Kind kind;
    private final Pattern words;

    Setback(Kind kind, String words) {
        this.kind = kind;
        this.words = Pattern.compile(words);
    }

    public boolean caused(SieveException failure) {
        return failure.kind() == kind && words.matcher(failure.reason()).find();
    }
}
