package dev.sieve.internal.protocol;

import dev.sieve.SieveException;
import java.time.Instant;

/**
 * What is kept of a file beside its content.
 *
 * @param mode the nine permission bits; setuid, setgid and sticky travel with the extras
 */
public record Attributes(int mode, Instant modified) {
    private static final int PERMISSIONS = 0777;
    private static final int MAX_NANOS = 999_999_999;
    /** Added to the seconds, so that times before 1970 are not negative. About 35,000 years. */
    private static final long BIAS_SECONDS = 1L << 40;

    public Attributes {
        mode &= PERMISSIONS;
    }

    static Attributes read(WireReader in) throws SieveException {
        int mode = in.count("mode", PERMISSIONS);
        long seconds = in.number("seconds", 2 * BIAS_SECONDS) - BIAS_SECONDS;
        return new Attributes(mode, Instant.ofEpochSecond(seconds, in.count("nanoseconds", MAX_NANOS)));
    }

    @SuppressWarnings("JavaInstantGetSecondsGetNano") // Both parts are written.
    void write(WireWriter out) {
        long seconds = Math.max(-BIAS_SECONDS, Math.min(BIAS_SECONDS, modified.getEpochSecond()));
        out.number(mode).number(seconds + BIAS_SECONDS).number(modified.getNano());
    }
}
