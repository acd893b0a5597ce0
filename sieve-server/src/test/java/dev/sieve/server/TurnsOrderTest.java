package dev.sieve.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TurnsOrderTest {
    private long now;
    private Turns turns = turns(1, 1);

    private final class Session implements Turns.Holder {
        final Turns.Ticket ticket = turns.enter(this);
        CountDownLatch granted = new CountDownLatch(1);
        Turns.Delay delay = Turns.Delay.UNKNOWN;
        boolean stalled;
        String evicted = "";

        Session ask() {
            granted = ticket.ask();
            return this;
        }

        boolean works() {
            return granted.getCount() == 0;
        }

        @Override
        public long stalledNanos() {
            return stalled ? Long.MAX_VALUE : 0;
        }

        @Override
        public Turns.Delay delay() {
            return delay;
        }

        @Override
        public void evict(boolean idle) {
            evicted += idle ? "idle" : "stalled";
        }
    }

    @Test
    void sessionsThatAskForNothingHoldNothing() {
        Session idle = new Session();

        assertThat(new Session().ask().works()).isTrue();
        assertThat(idle.evicted).isEmpty();
    }

    @Test
    void aMovingRequestKeepsItsTurnAndThenGoesToTheBackOfTheQueue() {
        turns = turns(1, 10);
        Session first = new Session().ask();
        Session second = new Session().ask();
        pass(3_600_000);
        assertThat(second.works()).isFalse();

        first.ticket.finish(false);
        first.ask();

        assertThat(second.works()).isTrue();
        assertThat(first.works()).isFalse();
        assertThat(first.evicted).isEmpty();
    }

    @Test
    void aStalledRequestLetsAnotherWorkAndIsNotEnded() {
        turns = turns(1, 2);
        Session quiet = new Session().ask();
        quiet.stalled = true;
        Session other = new Session().ask();
        pass(2900);
        assertThat(other.works()).isFalse();

        pass(100);

        assertThat(other.works()).isTrue();
        pass(3_600_000);
        assertThat(quiet.evicted).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"PIPE, 59, ''", "PIPE, 60, stalled", "UNKNOWN, 599, ''", "UNKNOWN, 600, stalled", "LISTENERS, 9999, ''"
    })
    void aStalledRequestIsEndedOnlyForItsMemory(Turns.Delay delay, int seconds, String evicted) {
        Session quiet = new Session().ask();
        quiet.stalled = true;
        quiet.delay = delay;
        Session other = new Session().ask();

        pass(seconds * 1000L);

        assertThat(quiet.evicted).isEqualTo(evicted);
        assertThat(other.works()).isFalse();
        quiet.ticket.leave();
        assertThat(other.works()).isTrue();
    }

    @Test
    void oneWaiterEvictsOnlyTheLongestIdle() {
        turns = turns(2, 2);
        Session older = new Session().ask();
        Session newer = new Session().ask();
        older.ticket.finish(false);
        pass(1000);
        newer.ticket.finish(false);
        pass(5000);

        new Session().ask();
        pass(5000);

        assertThat(older.evicted).isEqualTo("idle");
        assertThat(newer.evicted).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"false, idle", "true, ''"})
    void aBusyWatcherCannotKeepTheOnlyWindowButALongGetCan(boolean mayContinue, String evicted) {
        Session busy = new Session().ask();
        new Session().ask();

        for (int i = 0; i < 20; i++) {
            busy.ticket.finish(mayContinue);
            pass(200);
            assertThat(busy.ask().works()).isEqualTo(busy.evicted.isEmpty());
        }

        assertThat(busy.evicted).isEqualTo(evicted);
    }

    @Test
    void aFullTableMakesRoomAtTheCostOfAnIdleSession() {
        Session working = new Session().ask();
        Session idle = new Session();
        assertThat(turns.evictIdle()).isFalse();
        pass(3000);

        assertThat(turns.evictIdle()).isTrue();
        assertThat(turns.evictIdle()).isFalse();
        assertThat(idle.evicted).isEqualTo("idle");
        assertThat(working.evicted).isEmpty();
    }

    private Turns turns(int maxTurns, int maxWindows) {
        return new Turns(maxTurns, maxWindows, Duration.ofMinutes(1), () -> now);
    }

    private void pass(long millis) {
        now += TimeUnit.MILLISECONDS.toNanos(millis);
        turns.review();
    }
}
