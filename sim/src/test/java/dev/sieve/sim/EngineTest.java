package dev.sieve.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.sun.management.ThreadMXBean;
import dev.sieve.batch.BatchRule;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class EngineTest {
    private static final long SECOND = 1_000_000_000;

    @Test
    void aSmallCaseWorkedOutOnPaper() {
        // The first two leave together from 1 to 5; the third times out at 7 and is done at 10.
        Trace trace = new Trace(new long[] {0, SECOND, 4 * SECOND}, new double[0]);
        Result result = new Experiment(trace, Service.fixed(2, 1), 1, 3, 0, 1, 1)
                .run(trace.rate(), BatchRule.sizeOrTimeout(2, Duration.ofSeconds(3)));
        assertThat(result.get(Measure.TURNAROUND).mean()).isEqualTo(5);
        assertThat(result.get(Measure.QUEUE_LENGTH).mean()).isEqualTo(0.4);
        assertThat(result.get(Measure.UTILISATION).mean()).isEqualTo(0.7);
        assertThat(result.get(Measure.BATCH_SIZE).mean()).isEqualTo(1.5);
    }

    @Test
    void agreesWithAModelThatTicksEverySecond() {
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            long[] arrivals =
                    random.longs(60, 0, 20 + random.nextInt(300)).sorted().toArray();
            arrivals[0] = 0;
            int links = 1 + random.nextInt(7);
            int warmup = random.nextInt(10);
            int size = 1 + random.nextInt(7);
            BatchRule timed = BatchRule.sizeOrTimeout(size, Duration.ofSeconds(random.nextInt(12)));
            BatchRule rule = List.of(BatchRule.size(size), timed, BatchRule.greedy(), BatchRule.greedy(size))
                    .get(round % 4);
            Trace trace = new Trace(Arrays.stream(arrivals).map(s -> s * SECOND).toArray(), new double[0]);

            Result result = new Experiment(trace, Service.fixed(5, 2), links, 60, warmup, 1, 1).run(trace.rate(), rule);

            long[] expected = Arrays.stream(tick(arrivals, rule, links))
                    .skip(warmup)
                    .sorted()
                    .toArray();
            assertThat(result.get(Measure.TURNAROUND).mean())
                    .as("round %d", round)
                    .isCloseTo(Arrays.stream(expected).average().orElseThrow(), within(1e-9));
            assertThat(result.get(Measure.TURNAROUND_P50).mean())
                    .isCloseTo((double) expected[(expected.length - 1) / 2], withinPercentage(0.1));
        }
    }

    private static long[] tick(long[] arrivals, BatchRule rule, int links) {
        long[] turnarounds = new long[arrivals.length];
        long[] freeAt = new long[links];
        int arrived = 0;
        int next = 0;
        for (long now = 0; next < arrivals.length; now++) {
            while (arrived < arrivals.length && arrivals[arrived] <= now) arrived++;
            for (int link = 0; link < links; link++) {
                if (freeAt[link] > now || next == arrived) continue;
                int files = rule.release(arrived - next, (now - arrivals[next]) * SECOND);
                if (files == 0 && arrived == arrivals.length && rule.timeout().isEmpty()) files = arrived - next;
                if (files > 0) freeAt[link] = now + 5 + 2L * files;
                for (int i = 0; i < files; i++, next++) turnarounds[next] = freeAt[link] - arrivals[next];
            }
        }
        return turnarounds;
    }

    @Test
    void theSeedDecidesTheArrivalsAndTheRuleDoesNot() {
        Result first = Experiment.thesis(1000, 3, 7).run(0.9, BatchRule.none());
        assertThat(Experiment.thesis(1000, 3, 7).run(0.9, BatchRule.greedy(1)).estimates())
                .isEqualTo(first.estimates());
        assertThat(Experiment.thesis(1000, 3, 8).run(0.9, BatchRule.none()).estimates())
                .isNotEqualTo(first.estimates());
    }

    @Test
    void memoryDoesNotGrowWithRequestsEvenInOverload() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Experiment.thesis(10, 1, 1).run(100, BatchRule.none()); // Loads the classes.
        long before = threads.getCurrentThreadAllocatedBytes();
        Result result = Experiment.thesis(2_000_000, 1, 1).run(100, BatchRule.none());
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isBetween(1L, 1L << 20);
        assertThat(result.get(Measure.QUEUE_LENGTH).mean()).isGreaterThan(900_000);
    }

    @Test
    void theClockMayWrapButAWaitMayNot() {
        Result millennia = Experiment.thesis(100_000, 1, 1).run(1e-6, BatchRule.size(5));
        assertThat(millennia.get(Measure.TURNAROUND).mean()).isCloseTo(2e6, withinPercentage(2));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Experiment.thesis(100_000, 1, 1).run(1e-6, BatchRule.size(50_000)))
                .withMessageContaining("100 years");
    }
}
