package dev.sieve.internal.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A peer that always uses all its credit, across a link with a round trip of 100 ms. */
class ReceiveWindowTest {
    private static final int MIB = 1 << 20;
    private static final long ROUND_TRIP_NANOS = 100_000_000;

    private long nowNanos;

    @ParameterizedTest
    @ValueSource(ints = {1, 12, 25})
    void itGrowsBeyondWhatTheLinkHoldsAndNoFurtherThanAFewTimesThat(int mibPerRoundTrip) {
        ReceiveWindow window = open(new WindowBudget(256 * MIB));
        run(window, mibPerRoundTrip, 20);

        assertThat(window.sizeBytes()).isBetween(2 * mibPerRoundTrip * MIB, (8 + 4 * mibPerRoundTrip) * MIB);
    }

    @Test
    void itShrinksWhenTheDiskGetsSlow() {
        ReceiveWindow window = open(new WindowBudget(256 * MIB));
        run(window, 20, 20);
        run(window, 1, 200);

        assertThat(window.sizeBytes()).isLessThan(12 * MIB);
    }

    @Test
    void sessionsShareOneBudget() {
        WindowBudget budget = new WindowBudget(32 * MIB);
        ReceiveWindow first = open(budget);
        run(first, 20, 20);
        ReceiveWindow second = open(budget);
        for (int turn = 0; turn < 10; turn++) {
            run(first, 20, 10);
            run(second, 20, 10);
            assertThat(first.sizeBytes() + second.sizeBytes())
                    .isLessThanOrEqualTo(32 * MIB + 2 * Protocol.MIN_WINDOW_BYTES);
        }

        assertThat(second.sizeBytes()).isEqualTo(first.sizeBytes()).isEqualTo(20 * MIB);
    }

    private ReceiveWindow open(WindowBudget budget) {
        ReceiveWindow window = new ReceiveWindow(budget, () -> nowNanos);
        window.onRoundTrip(ROUND_TRIP_NANOS);
        window.open(1);
        return window;
    }

    private void run(ReceiveWindow window, int mibPerRoundTrip, int roundTrips) {
        for (int trip = 0; trip < roundTrips; trip++) {
            int blocks = Math.min(mibPerRoundTrip, window.sizeBytes() / MIB);
            for (int block = 0; block < blocks; block++) {
                nowNanos += ROUND_TRIP_NANOS / blocks;
                window.consume(MIB, 1);
            }
        }
    }
}
