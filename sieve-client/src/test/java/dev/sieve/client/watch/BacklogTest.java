package dev.sieve.client.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.batch.BatchRule;
import dev.sieve.client.watch.Pending.Comparison;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BacklogTest {
    private static final long SECOND = 1_000_000_000L;

    private final Map<String, FileSnapshot> disk = new HashMap<>();
    private final List<String> notes = new ArrayList<>();
    private final Deliveries deliveries = new Deliveries(new DeliveryTable(1000), null, notes::add);
    private long now;
    private long writes;
    private Backlog backlog = backlog(BatchRule.greedy(), BatchRule.NEVER, 100);

    private Backlog backlog(BatchRule rule, long limitNanos, int maxFiles) {
        Backlog.Rules rules = new Backlog.Rules(rule, 2 * SECOND, limitNanos, maxFiles);
        return new Backlog(rules, disk::get, deliveries, notes::add, () -> now);
    }

    private FileSnapshot writeUnseen(String name) {
        disk.put(name, new FileSnapshot(FileSnapshot.Kind.FILE, ++writes, 0));
        return disk.get(name);
    }

    private void write(String... names) {
        for (String name : names)
            assertThat(backlog.saw(name, writeUnseen(name), false)).isTrue();
    }

    private List<Pending> takeAfter(long seconds) {
        now += seconds * SECOND;
        return backlog.take();
    }

    private List<String> deliverAfter(long seconds) {
        List<Pending> batch = takeAfter(seconds);
        batch.forEach(backlog::delivered);
        return batch.stream().map(file -> file.name).toList();
    }

    @Test
    void aFileLeavesOnceWhenItHasBeenQuietForTheSettleTime() {
        write("a");
        assertThat(deliverAfter(1)).isEmpty();
        write("a");
        assertThat(backlog.nanosUntilDue()).isEqualTo(2 * SECOND);
        assertThat(deliverAfter(1)).isEmpty();
        assertThat(deliverAfter(1)).containsExactly("a");
        backlog.saw("a", disk.get("a"), false);
        assertThat(backlog.nanosUntilDue()).isEqualTo(BatchRule.NEVER);
    }

    @Test
    void aChangeWithoutAnEventStillHoldsAFileBack() {
        write("a", "gone");
        writeUnseen("a");
        disk.remove("gone");
        assertThat(deliverAfter(2)).isEmpty();
        assertThat(deliverAfter(2)).containsExactly("a");
    }

    @Test
    void aCoarseClockOnTheDiskLengthensTheWait() {
        disk.put("a", new FileSnapshot(FileSnapshot.Kind.FILE, 1, 3 * SECOND));
        backlog.saw("a", disk.get("a"), false);
        assertThat(backlog.nanosUntilDue()).isEqualTo(3 * SECOND);
    }

    @Test
    void theRuleGetsFilesInTheOrderInWhichTheySettled() {
        backlog = backlog(BatchRule.none(), BatchRule.NEVER, 100);
        write("b", "a");
        assertThat(deliverAfter(2)).containsExactly("b");
        assertThat(deliverAfter(0)).containsExactly("a");

        backlog = backlog(BatchRule.sizeOrTimeout(2, Duration.ofSeconds(10)), BatchRule.NEVER, 100);
        write("c", "d", "e");
        assertThat(deliverAfter(5)).containsExactly("c", "d");
        assertThat(backlog.nanosUntilDue()).as("e has queued for 3 s").isEqualTo(7 * SECOND);
        assertThat(deliverAfter(6)).isEmpty();
        assertThat(deliverAfter(1)).containsExactly("e");
    }

    @Test
    void aFileThatGoesWhileItQueuesDoesNotMakeAShortBatch() {
        backlog = backlog(BatchRule.size(3), BatchRule.NEVER, 100);
        write("a", "b");
        assertThat(deliverAfter(2)).isEmpty();
        disk.remove("b");
        write("c");
        assertThat(deliverAfter(2)).isEmpty();
        write("d");
        assertThat(deliverAfter(2)).containsExactly("a", "c", "d");
    }

    @Test
    void aChangeDuringTheTransferSendsItAgainByContent() {
        backlog.saw("a", writeUnseen("a"), true);
        Pending first = takeAfter(2).get(0);
        assertThat(first.comparison).isEqualTo(Comparison.SIZE_AND_TIME);
        write("a");
        backlog.delivered(first);
        assertThat(takeAfter(1)).isEmpty();
        assertThat(takeAfter(1)).extracting(file -> file.comparison).containsExactly(Comparison.CONTENT);
    }

    @Test
    void filesKeepTheirPlaceWhenTheSessionFails() {
        write("a", "b");
        List<Pending> batch = takeAfter(2);
        write("c");
        now += 2 * SECOND;
        backlog.returned(batch);
        assertThat(deliverAfter(0)).containsExactly("a", "b", "c");
    }

    @Test
    void aFileThatNeverSettlesIsNamedOnceAndHoldsNoOtherBack() {
        write("quiet");
        List<String> sent = new ArrayList<>();
        for (int second = 0; second < 1000; second++) {
            write("log");
            sent.addAll(deliverAfter(1));
        }
        assertThat(sent).containsExactly("quiet");
        assertThat(notes).singleElement().asString().startsWith("log: it keeps changing");
    }

    @Test
    void theSettleLimitSendsSuchAFileAtIntervals() {
        backlog = backlog(BatchRule.greedy(), 10 * SECOND, 100);
        List<Long> times = new ArrayList<>();
        for (int second = 0; second < 35; second++) {
            write("log");
            if (!deliverAfter(1).isEmpty()) times.add(now / SECOND);
        }
        assertThat(times).containsExactly(10L, 20L, 30L);
    }

    @Test
    void timeInTheQueueDoesNotCountTowardsTheSettleLimit() {
        backlog = backlog(BatchRule.size(2), 10 * SECOND, 100);
        write("a");
        assertThat(deliverAfter(100)).isEmpty();
        write("b");
        now += 2 * SECOND;
        writeUnseen("a");
        assertThat(deliverAfter(0)).isEmpty();
        assertThat(deliverAfter(2)).containsExactly("b", "a");
    }

    @Test
    void aFailingFileBacksOffAndIsNewsOnlyOnceForEachReason() {
        write("a");
        List<Long> waits = new ArrayList<>();
        List<Boolean> news = new ArrayList<>();
        for (int i = 0; i < 12; i++) {
            waits.add(backlog.nanosUntilDue() / SECOND);
            news.add(backlog.failed(takeAfter(waits.get(i)).get(0), i < 11 ? "denied" : "full"));
        }
        assertThat(waits).containsExactly(2L, 1L, 2L, 4L, 8L, 16L, 32L, 64L, 128L, 256L, 512L, 600L);
        assertThat(news)
                .startsWith(true)
                .endsWith(true)
                .filteredOn(Boolean::booleanValue)
                .hasSize(2);
        write("a");
        assertThat(deliverAfter(2)).as("a repair need not wait").containsExactly("a");
    }

    @Test
    void failingAndRestlessFilesCannotFillIt() {
        backlog = backlog(BatchRule.greedy(), BatchRule.NEVER, 4);
        write("a", "b", "c", "d");
        assertThat(backlog.saw("e", writeUnseen("e"), false)).isFalse();
        for (Pending file : takeAfter(2)) backlog.failed(file, "denied");
        write("x", "y");
        assertThat(backlog.hasRoom()).isFalse();
        disk.keySet().forEach(this::writeUnseen);
        assertThat(takeAfter(2)).isEmpty();
        assertThat(backlog.hasRoom()).isTrue();
    }

    @Test
    void whateverHappensTheLastStateOfEveryFileIsDelivered() {
        Random random = new Random(5);
        backlog = backlog(BatchRule.sizeOrTimeout(3, Duration.ofSeconds(4)), BatchRule.NEVER, 8);
        Map<String, FileSnapshot> server = new HashMap<>();
        for (int step = 0; step < 5000; step++) {
            boolean calm = step >= 4000;
            for (Pending file : takeAfter(1)) {
                assertThat(file.snapshot).isEqualTo(disk.get(file.name)).isNotEqualTo(server.get(file.name));
                int fate = calm ? 2 : random.nextInt(6);
                if (fate == 0) backlog.failed(file, "no");
                if (fate == 1) backlog.returned(List.of(file));
                if (fate < 2) continue;
                server.put(file.name, file.snapshot);
                if (fate == 3) writeUnseen(file.name);
                backlog.delivered(file);
            }
            String name = "f" + random.nextInt(20);
            if (!calm && random.nextInt(5) == 0) disk.remove(name);
            else if (!calm) backlog.saw(name, writeUnseen(name), false);
            if (step % 30 == 0) disk.forEach((each, snapshot) -> backlog.saw(each, snapshot, false));
        }
        assertThat(server).containsAllEntriesOf(disk);
        assertThat(backlog.nanosUntilDue()).isEqualTo(BatchRule.NEVER);
    }
}
