package dev.sieve.bench.thesis;

import java.util.Locale;

/** The thesis's two measures. */
enum Timing {
    /** From sieving to the server's word that the file is stored. */
    RESPONSE,
    /** That, and connecting. */
    TOTAL;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
