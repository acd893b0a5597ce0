package dev.sieve.bench.thesis;

import dev.sieve.bench.report.Sample;
import java.util.stream.IntStream;

/**
 * The thesis's measure, (secure-only - sieve) / secure-only, over mean times.
 *
 * @param percentCi95 half the width of its 95% interval, in percentage points
 */
record Improvement(Sample sieve, Sample secureOnly, double percent, double percentCi95) {
    /**
     * Takes the two times of each round. The interval is that of a ratio estimator (Cochran, Sampling Techniques,
     * chapter 6), so whatever slows both transfers of a round alike does not widen it.
     */
    static Improvement of(double[] sieveMillis, double[] secureOnlyMillis) {
        Sample sieve = new Sample(sieveMillis);
        Sample secureOnly = new Sample(secureOnlyMillis);
        double ratio = sieve.mean() / secureOnly.mean();
        Sample residuals = new Sample(IntStream.range(0, sieveMillis.length)
                .mapToDouble(round -> sieveMillis[round] - ratio * secureOnlyMillis[round])
                .toArray());
        return new Improvement(sieve, secureOnly, 100 * (1 - ratio), 100 * residuals.ci95() / secureOnly.mean());
    }
}
