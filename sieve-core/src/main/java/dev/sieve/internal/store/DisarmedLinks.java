package dev.sieve.internal.store;

/**
 * How a server holds a link that points out of its folder, so that no program there can follow it. The idea is that of
 * rsync's {@code --munge-links}.
 */
public final class DisarmedLinks {
    /** Nothing can lie below /dev/null, so a path that starts like this leads nowhere, whatever follows. */
    private static final String PREFIX = "/dev/null/sieve:";

    private DisarmedLinks() {}

    public static String disarm(String target) {
        return PREFIX + target;
    }

    /** Returns the target that a link had at its source. */
    public static String original(String target) {
        return target.startsWith(PREFIX) ? target.substring(PREFIX.length()) : target;
    }
}
