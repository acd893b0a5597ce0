package dev.sieve.bench;

import java.nio.file.Path;

/** The checkout from which the benchmarks run. */
public final class Checkout {
    private Checkout() {}

    /** Returns its top folder. */
    public static Path root() {
        return Path.of(System.getProperty("bench.root", "")).toAbsolutePath();
    }
}
