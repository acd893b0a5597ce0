package dev.sieve.client;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Transfers across a modelled link, on which one connection keeps 3 MiB in flight. */
class ChannelGrowthTest {
    @ParameterizedTest(name = "{0} ms, {1} MB/s, {2} MB, limit {3}: {4} channels")
    @CsvSource({
        "100,  125,  1000,  0, 6",
        "100, 1250, 10000,  0, 16",
        " 20,   12,  1000,  0, 6",
        "  1,  125,  1000,  0, 1",
        "100,  125,    50,  0, 1",
        "100,  125,  1000, 20, 1",
        "100,   12,    60,  0, 6"
    })
    void channelsOpenWhileTheyRaiseTheRate(
            int roundTripMillis, int linkMegabytes, int megabytes, int limit, int expected) {
        long roundTripNanos = roundTripMillis * 1_000_000L;
        ChannelGrowth growth = new ChannelGrowth(limit * 1_000_000L);
        int channels = 1;
        long nowNanos = 0;
        for (long carried = 0; carried < megabytes * 1_000_000L; carried += 1_000_000) {
            double perSecond = Math.min(limit > 0 ? limit : linkMegabytes, channels * 3.1 * 1000 / roundTripMillis);
            nowNanos += (long) (1e9 / perSecond);
            long recentNanos = channels > 1 && perSecond == linkMegabytes ? roundTripNanos * 3 / 2 : roundTripNanos;
            int wanted =
                    growth.onProgress(nowNanos, roundTripNanos, recentNanos, carried, megabytes * 1_000_000L - carried);
            if (wanted > 0) growth.restart();
            channels = Math.max(channels, wanted);
        }

        assertThat(channels).isEqualTo(expected);
    }
}
