package dev.sieve.internal.protocol;

import dev.sieve.SieveException;
import java.util.HexFormat;

/**
 * Says which of one client's sessions this is. A client has one session at a time, so the server can end the earlier
 * ones without waiting for them to time out.
 *
 * @param series random, in hex, and never sent outside TLS
 */
public record Attempt(String series, long number) {
    private static final int SERIES_BYTES = 16;

    public static Attempt first() {
        return new Attempt(HexFormat.of().formatHex(SessionSecret.randomBytes(SERIES_BYTES)), 0);
    }

    public Attempt next() {
        return new Attempt(series, number + 1);
    }

    public boolean follows(Attempt other) {
        return series.equals(other.series) && number > other.number;
    }

    static Attempt read(WireReader in) throws SieveException {
        return new Attempt(
                HexFormat.of().formatHex(in.fixed("series", SERIES_BYTES)), in.number("attempt", Long.MAX_VALUE));
    }

    void write(WireWriter out) {
        out.fixed(HexFormat.of().parseHex(series)).number(number);
    }
}
