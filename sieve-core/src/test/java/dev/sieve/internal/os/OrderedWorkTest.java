package dev.sieve.internal.os;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OrderedWorkTest {
    private static final int TASKS = 40;

    @Test
    void everyScheduleKeepsTheOrderAndReleasesEachTaskOnce() {
        for (int seed = 0; seed < 2000; seed++) runSchedule(seed);
    }

    /** The seed decides which worker runs next, which step fails, and when the owner polls or closes. */
    private static void runSchedule(int seed) {
        Random random = new Random(seed);
        int failsFirst = random.nextInt(3 * TASKS);
        int failsSecond = random.nextInt(3 * TASKS);
        int closesAt = random.nextInt(3 * TASKS);
        int expected = Math.min(TASKS, Math.min(failsFirst, failsSecond));
        List<Runnable> runnable = new ArrayList<>();
        List<Integer> secondSteps = new ArrayList<>();
        List<Integer> taken = new ArrayList<>();
        List<Integer> released = new ArrayList<>();
        int submitted = 0;
        try (OrderedWork<Integer> work = new OrderedWork<>(runnable::add, 1 + seed % 8, () -> {}, released::add)) {
            while (taken.size() < TASKS && taken.size() != closesAt) {
                int choice = random.nextInt(3);
                if (choice == 0 && submitted < TASKS && !work.isFull()) {
                    Integer task = submitted++;
                    work.submit(
                            () -> failIf(task == failsFirst, task, released),
                            () -> released.add(task),
                            input -> {
                                secondSteps.add(input);
                                return failIf(input == failsSecond, input, released);
                            },
                            released::add);
                } else if (choice == 1 && !runnable.isEmpty()) {
                    runnable.remove(random.nextInt(runnable.size())).run();
                } else {
                    Integer result = work.poll();
                    if (result != null) taken.add(result);
                }
            }
            assertThat(taken.size()).as("seed %d", seed).isLessThanOrEqualTo(expected);
        } catch (IOException e) {
            assertThat(e).as("seed %d", seed).hasMessage("task " + expected);
            assertThat(taken).as("seed %d", seed).hasSize(expected);
        }
        runnable.forEach(Runnable::run);
        assertThat(taken).as("seed %d", seed).isEqualTo(upTo(taken.size()));
        assertThat(secondSteps).as("seed %d", seed).isEqualTo(upTo(secondSteps.size()));
        released.addAll(taken);
        assertThat(released.stream().sorted().toList()).as("seed %d", seed).isEqualTo(upTo(submitted));
    }

    @Test
    void realThreadsNeverOverlapTheSecondSteps() throws IOException {
        List<Integer> unguarded = new ArrayList<>();
        List<Integer> taken = new ArrayList<>();
        try (OrderedWork<Integer> work = new OrderedWork<>(Workers.cpu(), 8)) {
            for (Integer task : upTo(20_000)) {
                if (work.isFull()) taken.add(work.take());
                work.submit(() -> task, () -> {}, input -> unguarded.add(input) ? input : -1, input -> {});
            }
            while (!work.isEmpty()) taken.add(work.take());
        }
        assertThat(taken).isEqualTo(upTo(20_000)).isEqualTo(unguarded);
    }

    @Test
    void aFullQueueRefusesATask() {
        try (OrderedWork<String> work = new OrderedWork<>(Runnable::run, 1)) {
            work.submit(() -> "first", () -> {});
            assertThatThrownBy(() -> work.submit(() -> "second", () -> {})).isInstanceOf(IllegalStateException.class);
        }
    }

    private static Integer failIf(boolean fails, Integer task, List<Integer> released) throws IOException {
        if (!fails) return task;
        released.add(task);
        throw new IOException("task " + task);
    }

    private static List<Integer> upTo(int count) {
        return IntStream.range(0, count).boxed().toList();
    }

    @Test
    void aTaskThatGetsNoThreadFailsAndIsDropped() {
        AtomicBoolean dropped = new AtomicBoolean();
        OrderedWork<String> work = new OrderedWork<>(
                task -> {
                    throw new RejectedExecutionException();
                },
                1);
        work.submit(() -> "never", () -> dropped.set(true));

        assertThatThrownBy(work::poll).isInstanceOf(RejectedExecutionException.class);
        assertThat(work.isIdle()).isTrue();
        assertThat(dropped).isTrue();
    }
}
