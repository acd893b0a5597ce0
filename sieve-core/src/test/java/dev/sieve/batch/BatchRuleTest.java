package dev.sieve.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class BatchRuleTest {
    private static final BatchRule TIMED = BatchRule.sizeOrTimeout(5, Duration.ofNanos(100));

    @Test
    void nothingLeavesAnEmptyQueue() {
        for (BatchRule rule : List.of(BatchRule.none(), BatchRule.size(1), TIMED, BatchRule.greedy())) {
            assertThat(rule.release(0, 1000)).isZero();
            assertThat(rule.nanosUntilDue(0, 1000)).isEqualTo(BatchRule.NEVER);
        }
    }

    @Test
    void noneAndGreedyNeverHoldAFile() {
        assertThat(BatchRule.none().release(9, 0)).isEqualTo(1);
        assertThat(BatchRule.greedy().release(9, 0)).isEqualTo(9);
        assertThat(BatchRule.greedy(4).release(9, 0)).isEqualTo(4);
        assertThat(BatchRule.greedy(4).release(1, 0)).isEqualTo(1);
    }

    @Test
    void sizeHoldsAShortBatchForEver() {
        BatchRule rule = BatchRule.size(5);
        assertThat(rule.release(4, Long.MAX_VALUE)).isZero();
        assertThat(rule.nanosUntilDue(4, 7)).isEqualTo(BatchRule.NEVER);
        assertThat(rule.release(5, 0)).isEqualTo(5);
        assertThat(rule.release(6, 0)).isEqualTo(5);
    }

    @Test
    void aShortBatchLeavesExactlyAtItsTimeout() {
        assertThat(TIMED.release(2, 99)).isZero();
        assertThat(TIMED.nanosUntilDue(2, 99)).isEqualTo(1);
        assertThat(TIMED.release(2, 100)).isEqualTo(2);
        assertThat(TIMED.release(7, 101)).isEqualTo(5);
    }

    @Test
    void badValuesAreNamed() {
        assertThatIllegalArgumentException().isThrownBy(() -> BatchRule.size(0)).withMessageContaining("size of 0");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> BatchRule.greedy(-2))
                .withMessageContaining("-2");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> BatchRule.sizeOrTimeout(2, Duration.ofMillis(-1500)))
                .withMessageContaining("-1.5s");
    }
}
