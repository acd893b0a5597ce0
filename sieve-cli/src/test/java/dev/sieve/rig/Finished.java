package dev.sieve.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

/** What a finished command printed, and its exit code. */
@SuppressWarnings("ArrayRecordComponent") // They are never compared.
public record Finished(int exitCode, byte[] rawOut, String err) {
    public String out() {
        return new String(rawOut, UTF_8);
    }

    @Override
    public String toString() {
        return "exit " + exitCode + "\n" + out() + err;
    }
}
