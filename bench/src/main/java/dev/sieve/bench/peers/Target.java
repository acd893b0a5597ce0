package dev.sieve.bench.peers;

import java.util.Locale;

/** Where copies land. */
enum Target {
    TMPFS,
    DISK;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
