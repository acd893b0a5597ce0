package dev.sieve.bench.process;

import java.util.Locale;

/** Where copies land. */
public enum Target {
    TMPFS,
    DISK;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
