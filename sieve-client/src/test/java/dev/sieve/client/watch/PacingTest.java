package dev.sieve.client.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.SieveException.Kind;
import dev.sieve.TransferReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The classes that decide when to try, look and speak again. */
class PacingTest {
    private static final long SECOND = 1_000_000_000L;

    private final List<String> said = new ArrayList<>();
    private long now;
    private final Outage outage = new Outage(said::add, () -> now, new Random(1));

    @Test
    void aDayWithoutAServerCostsTwoTriesAMinuteAndALineAnHour() throws SieveException {
        int tries = 0;
        for (; now < 86_400 * SECOND; now += outage.pauseNanos(), tries++) {
            outage.failed(new SieveException(Kind.CONNECTION, "it is down; run it again to resume"));
            assertThat(outage.pauseNanos()).isBetween(SECOND / 6, 30 * SECOND);
        }
        assertThat(tries).isBetween(2880, 3900);
        assertThat(said).hasSize(24).containsOnly("it is down; files wait while the watcher keeps trying");
        outage.over();
        outage.over();
        assertThat(said).hasSize(25).last().asString().startsWith("connected, after 864");
        outage.failed(new SieveException(Kind.CONNECTION, "again"));
        assertThat(outage.pauseNanos()).isLessThanOrEqualTo(SECOND / 4);
    }

    @ParameterizedTest
    @EnumSource(names = {"USAGE", "REFUSED", "INTEGRITY"})
    void aRefusalEndsTheWatchWhenItIsRepeated(Kind kind) throws SieveException {
        SieveException refusal = new SieveException(kind, "no");
        outage.failed(refusal);
        outage.over();
        outage.failed(refusal);
        assertThatThrownBy(() -> outage.failed(refusal)).isSameAs(refusal);
    }

    @Test
    void aFullDiskSlowsEveryBatchUntilAFileFits() {
        for (int i = 0; i < 10; i++) outage.batchEnded(report(FileResult.Outcome.NO_SPACE));
        assertThat(outage.pauseNanos()).isGreaterThan(20 * SECOND);
        now += outage.pauseNanos();
        outage.batchEnded(report(FileResult.Outcome.UNREADABLE));
        outage.batchEnded(report(FileResult.Outcome.STORED));
        assertThat(outage.pauseNanos()).isZero();
        outage.batchEnded(report(FileResult.Outcome.NO_SPACE));
        assertThat(outage.pauseNanos()).isBetween(1L, SECOND / 4);
    }

    private static TransferReport report(FileResult.Outcome outcome) {
        return new TransferReport(Map.of(outcome, 1L), List.of(), List.of(), Duration.ZERO, Duration.ZERO);
    }

    @Test
    void notesAreNeitherRepeatedNorAllowedToFlood() {
        NoteLimiter notes = new NoteLimiter(said::add, () -> now);
        for (int i = 0; i < 500; i++) notes.accept("same");
        for (int i = 0; i < 149; i++) notes.accept("note " + i);
        assertThat(said).hasSize(NoteLimiter.MAX_A_MINUTE).containsOnlyOnce("same");
        said.clear();
        now += 60 * SECOND;
        notes.accept("same");
        notes.accept("note 148");
        now += 3600 * SECOND;
        notes.accept("same");
        assertThat(said).containsExactly("50 more notes in that minute were left out", "note 148", "same");
    }

    @Test
    void wholeScansComeSoonerWithoutEventsAndLaterForAHugeTree() {
        Rescans rescans = new Rescans(60 * SECOND, () -> now);
        assertThat(rescans.next(false)).isEmpty();
        rescans.wholeScanEnded(0);
        assertThat(rescans.nanosUntilDue(false)).isEqualTo(60 * SECOND);
        now += 5 * SECOND;
        assertThat(rescans.next(false)).isNull();
        assertThat(rescans.next(true)).isEmpty();
        rescans.wholeScanEnded(20 * SECOND);
        assertThat(rescans.nanosUntilDue(true)).isEqualTo(180 * SECOND);
    }

    @Test
    void wantedFoldersMerge() {
        Rescans rescans = new Rescans(60 * SECOND, () -> now);
        rescans.next(false);
        List.of("a", "a/b/c", "ab").forEach(rescans::want);
        assertThat(Arrays.asList(rescans.next(false), rescans.next(false), rescans.next(false)))
                .containsExactly("a", "ab", null);
        for (int i = 0; i < 2 * Rescans.MAX_WANTED; i++) rescans.want("f" + i);
        assertThat(Arrays.asList(rescans.next(false), rescans.next(false))).containsExactly("", null);
    }
}
