package dev.sieve.sim;

import dev.sieve.SieveException;
import java.nio.file.Path;
import java.util.Locale;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.ContinuousSampler;
import org.apache.commons.rng.sampling.distribution.LogNormalSampler;
import org.apache.commons.rng.sampling.distribution.ZigguratSampler;
import org.apache.commons.rng.simple.RandomSource;

/**
 * How long a transfer holds its link: set-up, plus a time for each file and each megabyte (10^6 bytes), all
 * multiplied by a random factor whose mean is 1.
 *
 * @param fileMegabytes the size of a file, unless a trace gives it
 * @param variation the factor's standard deviation; only {@link Distribution#LOGNORMAL} leaves it free to choose
 */
public record Service(
        double setupSeconds,
        double fileSeconds,
        double megabyteSeconds,
        double fileMegabytes,
        Distribution distribution,
        double variation) {

    /** The shape of the random factor. */
    public enum Distribution {
        FIXED,
        EXPONENTIAL,
        LOGNORMAL;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The times measured by Lim (2011): 933 ms for one file and 1552 ms for five. */
    public static final Service THESIS = fixed(0.77825, 0.15475);

    static final double MAX_VARIATION = 10;
    private static final double MAX_SECONDS = 86_400;

    public Service {
        Numbers.requireWithin("set-up time (s)", setupSeconds, 0, MAX_SECONDS);
        Numbers.requireWithin("file time (s)", fileSeconds, 0, MAX_SECONDS);
        Numbers.requireWithin("megabyte time (s)", megabyteSeconds, 0, MAX_SECONDS);
        Numbers.requireWithin("file size (MB)", fileMegabytes, 0, 1e9);
        Numbers.requireWithin("variation", variation, 0, MAX_VARIATION);
        if (setupSeconds + fileSeconds + megabyteSeconds * fileMegabytes < 1e-6) {
            throw new IllegalArgumentException(
                    "a transfer would take less than a microsecond; give a longer set-up time or file time");
        }
        variation = switch (distribution) {
            case FIXED -> 0;
            case EXPONENTIAL -> 1;
            case LOGNORMAL -> variation;
        };
    }

    /** Transfers that never vary and do not depend on size. */
    public static Service fixed(double setupSeconds, double fileSeconds) {
        return new Service(setupSeconds, fileSeconds, 0, 1, Distribution.FIXED, 0);
    }

    /**
     * Fits the times to the summaries in a file of {@code send --json} output, of at most 32 MiB.
     *
     * @param connecting whether each transfer pays for connecting, as {@code send} does and {@code watch} does not
     */
    public static Service fit(Path file, boolean connecting) throws SieveException {
        return ServiceFit.of(SendLog.read(InputText.read(file), connecting));
    }

    double meanSeconds(double files, double megabytes) {
        return setupSeconds + files * fileSeconds + megabytes * megabyteSeconds;
    }

    ContinuousSampler factors(long seed) {
        if (variation == 0) return () -> 1;
        UniformRandomProvider random = RandomSource.XO_SHI_RO_256_PP.create(seed);
        if (distribution == Distribution.EXPONENTIAL) return ZigguratSampler.Exponential.of(random);
        double logVariance = Math.log1p(variation * variation);
        return LogNormalSampler.of(
                ZigguratSampler.NormalizedGaussian.of(random), -logVariance / 2, Math.sqrt(logVariance));
    }
}
