package dev.sieve.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sieve.batch.BatchRule;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ThesisTest {
    private static final int RUNS = 100;
    private static final double T_99_DEGREES = 1.984;
    private static final Experiment EXPERIMENT = Experiment.thesis(Thesis.REQUESTS, RUNS, 1);

    static List<Thesis.Row> table() {
        return Thesis.TABLE;
    }

    @ParameterizedTest
    @MethodSource("table")
    void agreesWithTable53(Thesis.Row row) {
        Result result = EXPERIMENT.run(row.rate(), row.rule());
        assertPlausible(row.turnaround(), result.get(Measure.TURNAROUND));
        assertPlausible(row.queueLength(), result.get(Measure.QUEUE_LENGTH));
        assertPlausible(row.queueDelay(), result.get(Measure.QUEUE_DELAY));
    }

    /** A published figure is a rounded mean of five runs: allow three of its standard errors, and the rounding. */
    private static void assertPlausible(double published, Estimate ours) {
        double standardError = ours.ci95().orElseThrow() / T_99_DEGREES * Math.sqrt(RUNS / 5.0);
        double rounding =
                0.5 * Math.pow(10, -Math.max(2, BigDecimal.valueOf(published).scale()));
        assertThat(ours.mean()).isCloseTo(published, within(3 * standardError + rounding));
    }

    @ParameterizedTest
    @CsvSource({
        "0.1,0.98",
        "0.3,1.07",
        "0.5,1.17",
        "0.7,1.27",
        "0.9,1.36",
        "1,1.41",
        "1.5,1.63",
        "2,1.86",
        "2.5,2.11",
        "3,2.41",
        "3.5,2.81"
    })
    void greedyMatchesAnIndependentModel(double rate, double turnaround) {
        assertThat(turnaround(EXPERIMENT, rate, BatchRule.greedy())).isCloseTo(turnaround, withinPercentage(1));
    }

    @Test
    void greedyIsNoWorseThanEitherPublishedRule() {
        Experiment experiment = Experiment.thesis(Thesis.REQUESTS, 5, 1);
        for (int tenths = 1; tenths <= 80; tenths++) {
            double rate = tenths / 10.0;
            assertThat(turnaround(experiment, rate, BatchRule.greedy()))
                    .as("at %s", rate)
                    .isLessThanOrEqualTo(turnaround(experiment, rate, BatchRule.none()))
                    .isLessThanOrEqualTo(turnaround(experiment, rate, BatchRule.size(5)));
        }
    }

    @Test
    void batchingStartsToWinBetweenNineTenthsAndOne() {
        for (long seed = 1; seed <= 3; seed++) {
            Experiment experiment = Experiment.thesis(Thesis.REQUESTS, 5, seed);
            assertThat(Advice.crossover(experiment, BatchRule.size(5)).orElseThrow())
                    .isBetween(0.9, 1.0);
        }
    }

    private static double turnaround(Experiment experiment, double rate, BatchRule rule) {
        return experiment.run(rate, rule).get(Measure.TURNAROUND).mean();
    }
}
