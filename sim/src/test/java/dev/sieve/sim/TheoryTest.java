package dev.sieve.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sieve.batch.BatchRule;
import dev.sieve.sim.Service.Distribution;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TheoryTest {
    /** Transfers take one second on average, however many files they carry. */
    private static Experiment experiment(Arrivals arrivals, Distribution distribution, int links) {
        return new Experiment(arrivals, new Service(1, 0, 0, 1, distribution, 0.5), links, 50_000, 1000, 10, 1);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "M/D/1,    FIXED,       1, 1, 0.5, 1.5",
        "M/D/1,    FIXED,       1, 1, 0.8, 3",
        "M/M/1,    EXPONENTIAL, 1, 1, 0.5, 2",
        "M/M/1,    EXPONENTIAL, 1, 1, 0.8, 5",
        "M/G/1,    LOGNORMAL,   1, 1, 0.5, 1.625",
        "M/M/2,    EXPONENTIAL, 2, 1, 1,   1.3333",
        "M/D/2,    FIXED,       2, 1, 1,   1.1767",
        "in pairs, FIXED,       1, 2, 1,   1.6767",
    })
    void simulationAndFormulaBothGiveTheTextbookValue(
            String name, Distribution distribution, int links, int batch, double rate, double turnaround) {
        Result result = experiment(Arrivals.poisson(), distribution, links).run(rate, BatchRule.size(batch));
        assertThat(result.exact(Measure.TURNAROUND).orElseThrow()).isCloseTo(turnaround, within(1e-4));
        assertThat(result.get(Measure.TURNAROUND).mean()).isCloseTo(turnaround, withinPercentage(3));
        result.closedForm()
                .forEach((measure, exact) -> assertThat(result.get(measure).mean())
                        .as("%s", measure)
                        .isCloseTo(exact, within(2 * result.get(measure).ci95().orElseThrow())));
    }

    @Test
    void percentilesOfMm1AreThoseOfAnExponential() {
        Result result =
                experiment(Arrivals.poisson(), Distribution.EXPONENTIAL, 1).run(0.5, BatchRule.none());
        assertThat(result.get(Measure.TURNAROUND_P50).mean()).isCloseTo(2 * Math.log(2), withinPercentage(2));
        assertThat(result.get(Measure.TURNAROUND_P95).mean()).isCloseTo(2 * Math.log(20), withinPercentage(2));
        assertThat(result.get(Measure.TURNAROUND_P99).mean()).isCloseTo(2 * Math.log(100), withinPercentage(3));
    }

    @Test
    void burstsWaitAsTheBulkArrivalFormulaSays() {
        Result result =
                experiment(Arrivals.bursty(4), Distribution.EXPONENTIAL, 1).run(0.5, BatchRule.none());
        assertThat(result.get(Measure.TURNAROUND).mean()).isCloseTo(4 / (1 - 0.5), withinPercentage(3));
        assertThat(result.closedForm()).isEmpty();
    }

    /** The length is integrated over time and the delay summed over requests, so neither comes from the other. */
    @Test
    void littlesLawHoldsUnderEveryRule() {
        BatchRule timed = BatchRule.sizeOrTimeout(5, Duration.ofSeconds(2));
        for (BatchRule rule :
                List.of(BatchRule.none(), BatchRule.size(5), timed, BatchRule.greedy(), BatchRule.greedy(2))) {
            Result result =
                    experiment(Arrivals.poisson(), Distribution.LOGNORMAL, 2).run(1.5, rule);
            assertThat(result.get(Measure.QUEUE_LENGTH).mean())
                    .as("%s", rule)
                    .isCloseTo(1.5 * result.get(Measure.QUEUE_DELAY).mean(), withinPercentage(0.5));
        }
    }

    @ParameterizedTest
    @CsvSource({"1,1.07,true", "1,1.08,false", "5,3.22,true", "5,3.23,false", "0,6.46,true", "0,6.47,false"})
    void overloadIsFlagged(int size, double rate, boolean stable) {
        Result result = Experiment.thesis(10, 1, 1).run(rate, size == 0 ? BatchRule.greedy() : BatchRule.size(size));
        assertThat(result.stable()).isEqualTo(stable);
        if (!stable) assertThat(result.closedForm()).isEmpty();
    }

    @Test
    void theIntervalIsStudents() {
        assertThat(Estimate.of(1, 2, 3, 4, 5).ci95().orElseThrow()).isCloseTo(1.9632, within(1e-4));
        assertThat(Estimate.of(1).ci95()).isEmpty();
    }
}
