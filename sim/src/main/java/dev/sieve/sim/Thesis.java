package dev.sieve.sim;

import dev.sieve.batch.BatchRule;
import java.util.List;
import java.util.Optional;

/** Table 5.3 of Norman Lim, Techniques for Enhancing the Performance of Secure Sockets Layer-Based Systems (2011). */
final class Thesis {
    record Row(double rate, BatchRule rule, double turnaround, double queueLength, double queueDelay) {}

    static final int REQUESTS = 2500;
    private static final BatchRule FIVE = BatchRule.size(5);
    private static final BatchRule NONE = BatchRule.none();

    static final List<Row> TABLE = List.of(
            new Row(0.1, FIVE, 21.56, 1.98, 20.01),
            new Row(0.3, FIVE, 8.06, 1.99, 6.51),
            new Row(0.5, FIVE, 5.52, 1.99, 3.97),
            new Row(0.7, FIVE, 4.42, 1.99, 2.87),
            new Row(0.9, FIVE, 3.77, 1.99, 2.22),
            new Row(1, FIVE, 3.53, 2.01, 1.98),
            new Row(1.5, FIVE, 2.90, 2.06, 1.36),
            new Row(2, FIVE, 2.67, 2.23, 1.12),
            new Row(2.5, FIVE, 2.71, 2.89, 1.16),
            new Row(3, FIVE, 3.64, 6.16, 2.09),
            new Row(3.5, FIVE, 30.39, 94.86, 28.84),
            new Row(0.1, NONE, 0.982, 0.005, 0.049),
            new Row(0.3, NONE, 1.12, 0.05, 0.182),
            new Row(0.5, NONE, 1.35, 0.21, 0.421),
            new Row(0.7, NONE, 1.76, 0.57, 0.827),
            new Row(0.9, NONE, 3.13, 1.96, 2.20),
            new Row(1, NONE, 8.36, 7.63, 7.43),
            new Row(1.5, NONE, 350.56, 374.50, 349.63));

    private Thesis() {}

    /** Returns the published figures, if the thesis ran this very setting. */
    static Optional<Row> published(Experiment experiment, Result result) {
        if (!experiment.equals(Experiment.thesis(REQUESTS, experiment.runs(), experiment.seed())))
            return Optional.empty();
        return TABLE.stream()
                .filter(row -> row.rate() == result.rate() && row.rule().equals(result.rule()))
                .findFirst();
    }
}
