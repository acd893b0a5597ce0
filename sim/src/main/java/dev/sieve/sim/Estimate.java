package dev.sieve.sim;

import java.util.Arrays;
import java.util.OptionalDouble;
import org.apache.commons.statistics.distribution.TDistribution;

/**
 * A mean over independent runs.
 *
 * @param ci95 half the width of its 95% confidence interval, by Student's t; empty after a single run
 */
public record Estimate(double mean, OptionalDouble ci95) {
    static Estimate of(double... runs) {
        int n = runs.length;
        double mean = Arrays.stream(runs).sum() / n;
        if (n == 1) return new Estimate(mean, OptionalDouble.empty());
        // Differences from the first run, so that equal runs give exactly 0.
        double shift = Arrays.stream(runs).map(run -> run - runs[0]).sum() / n;
        double squares = Arrays.stream(runs)
                .map(run -> Math.pow(run - runs[0] - shift, 2))
                .sum();
        double t = TDistribution.of(n - 1).inverseCumulativeProbability(0.975);
        return new Estimate(mean, OptionalDouble.of(t * Math.sqrt(squares / (n - 1) / n)));
    }

    /** Returns the top of the interval, or the mean if there is none. */
    public double upper() {
        return mean + ci95.orElse(0);
    }
}
