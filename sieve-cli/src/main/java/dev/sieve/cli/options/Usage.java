package dev.sieve.cli.options;

import dev.sieve.SieveException;

/** The failures that mean the command was given something wrong. */
public final class Usage {
    private Usage() {}

    public static SieveException error(String message) {
        return new SieveException(SieveException.Kind.USAGE, message);
    }
}
