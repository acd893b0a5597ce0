package dev.sieve.internal.store;

import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;

/** The names of probes: empty files that a sender leaves in a folder, for a receiver to look for in its own. */
public final class ProbeNames {
    private static final String PREFIX = ".sieve-ffffffffffffffff";
    private static final int RANDOM_BITS = 40;

    private ProbeNames() {}

    /** Returns a fresh number. It starts with our process id, so that others can tell when the probe is abandoned. */
    public static long newId() {
        long random = ThreadLocalRandom.current().nextLong(1, 1L << RANDOM_BITS);
        return ((ProcessHandle.current().pid() << RANDOM_BITS) | random) & Long.MAX_VALUE;
    }

    /** Returns a reserved name, which no listing shows and no peer can store. */
    public static String in(String folder, long id) {
        return Names.join(folder, PREFIX + HexFormat.of().toHexDigits(id) + ".temp");
    }

    static boolean isAbandoned(String last) {
        if (!last.startsWith(PREFIX) || !Names.isReserved(last)) return false;
        long id = HexFormat.fromHexDigitsToLong(last, PREFIX.length(), last.lastIndexOf('.'));
        return ProcessHandle.of(id >>> RANDOM_BITS).isEmpty();
    }
}
