package dev.sieve.bench.report;

import java.util.Arrays;
import java.util.List;
import org.apache.commons.statistics.distribution.TDistribution;

/** Repeated measurements of one thing. There is at least one. */
public final class Sample {
    private final double[] sorted;

    public Sample(double... values) {
        if (values.length == 0) throw new IllegalArgumentException("nothing was measured");
        sorted = values.clone();
        Arrays.sort(sorted);
    }

    public static <T> Sample of(List<T> items, java.util.function.ToDoubleFunction<T> value) {
        return new Sample(items.stream().mapToDouble(value).toArray());
    }

    public int count() {
        return sorted.length;
    }

    public double min() {
        return sorted[0];
    }

    public double max() {
        return sorted[sorted.length - 1];
    }

    public double median() {
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    public double mean() {
        return Arrays.stream(sorted).sum() / sorted.length;
    }

    /** Returns half the width of the mean's 95% interval, by Student's t; NaN for a single value. */
    public double ci95() {
        int n = sorted.length;
        if (n == 1) return Double.NaN;
        double mean = mean();
        double squares = Arrays.stream(sorted).map(x -> (x - mean) * (x - mean)).sum();
        return TDistribution.of(n - 1).inverseCumulativeProbability(0.975) * Math.sqrt(squares / (n - 1) / n);
    }
}
