package dev.sieve.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.batch.BatchRule;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class AdviceTest {
    private static final Experiment THESIS = Experiment.thesis(2500, 5, 1);

    @Test
    void batchingNeverWinsWithoutASetUpTimeToShare() {
        Experiment free = new Experiment(Arrivals.poisson(), Service.fixed(0, 1), 1, 100, 0, 1, 1);
        assertThat(Advice.crossover(free, BatchRule.size(5))).isEmpty();
    }

    @Test
    void aLooserTargetBuysFullerBatches() {
        Result tight = recommend(5);
        Result loose = recommend(60);
        assertThat(tight.get(Measure.TURNAROUND_P99).upper()).isLessThanOrEqualTo(5);
        assertThat(loose.get(Measure.TURNAROUND_P99).upper()).isLessThanOrEqualTo(60);
        assertThat(loose.get(Measure.BATCH_SIZE).mean())
                .isGreaterThan(5 * tight.get(Measure.BATCH_SIZE).mean());
    }

    @Test
    void anImpossibleTargetGetsTheQuickestRule() {
        Result nearest = Advice.recommend(THESIS, 1, Measure.TURNAROUND, Duration.ofMillis(1))
                .orElseThrow();
        Result greedy = THESIS.run(1, BatchRule.greedy());
        assertThat(nearest.get(Measure.TURNAROUND).upper())
                .isLessThanOrEqualTo(greedy.get(Measure.TURNAROUND).upper());
    }

    @Test
    void nothingIsRecommendedBeyondSaturation() {
        assertThat(Advice.recommend(THESIS, 7, Measure.TURNAROUND, Duration.ofDays(1)))
                .isEmpty();
    }

    private static Result recommend(int seconds) {
        return Advice.recommend(THESIS, 1, Measure.TURNAROUND_P99, Duration.ofSeconds(seconds))
                .orElseThrow();
    }
}
