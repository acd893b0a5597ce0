package dev.sieve.internal.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.OnExists;
import dev.sieve.SieveException;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Request;
import dev.sieve.internal.store.Backend;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;

/**
 * Runs coordinators, workers and timers on one thread, in an order that a seed decides, with a clock of its own. Code
 * that would block calls {@link #runUntil}, so the rest of the simulation goes on above it on the stack.
 */
public class Simulation implements Scheduler {
    private static final long STEP_NANOS = 1000;

    /** The owner is the simulated process that runs the step. A program is a step that may block for long. */
    private record Step(long dueNanos, long number, Object owner, boolean program, Runnable task) {}

    private final SplittableRandom random;
    private final Queue<Step> later =
            new PriorityQueue<>(Comparator.comparingLong(Step::dueNanos).thenComparingLong(Step::number));
    private final List<Step> ready = new ArrayList<>();
    private final List<Step> programs = new ArrayList<>();
    private Object owner = this;
    private long nowNanos;
    private long steps;
    private int unfinishedSteps;

    public Simulation(long seed) {
        random = new SplittableRandom(seed);
    }

    @Override
    public void execute(Runnable task) {
        after(0, task);
    }

    @Override
    public final long nanoTime() {
        return nowNanos;
    }

    public final SplittableRandom random() {
        return random;
    }

    public final Object owner() {
        return owner;
    }

    /** Runs a task at once for another owner, who also owns the steps that it schedules. */
    public final void as(Object other, Runnable task) {
        Object before = owner;
        owner = other;
        try {
            task.run();
        } finally {
            owner = before;
        }
    }

    public final void after(long nanos, Runnable task) {
        later.add(new Step(nowNanos + nanos, steps++, owner, false, task));
    }

    /** Schedules a task that may block for long. It never starts above a worker, whose locks it would inherit. */
    public final void startProgram(long nanos, Runnable task) {
        later.add(new Step(nowNanos + nanos, steps++, owner, true, task));
    }

    /** Lets time pass while nothing else runs. */
    public final void skip(long nanos) {
        nowNanos += nanos;
    }

    /** Runs steps until a condition holds. Returns false if nothing more can happen. */
    public final boolean runUntil(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            Step step = next();
            if (step == null) return false;
            int blocksPrograms = step.program ? 0 : 1;
            unfinishedSteps += blocksPrograms;
            try {
                as(step.owner, step.task);
            } finally {
                unfinishedSteps -= blocksPrograms;
            }
            nowNanos += STEP_NANOS;
            afterStep(step.number, step.owner);
        }
        return true;
    }

    /** Runs after every step. Steps are numbered in the order in which they were scheduled. */
    protected void afterStep(long number, Object process) {}

    private Step next() {
        while (true) {
            while (!later.isEmpty() && later.element().dueNanos <= nowNanos)
                (later.element().program ? programs : ready).add(later.remove());
            if (unfinishedSteps == 0 && !programs.isEmpty()) return programs.remove(0);
            if (!ready.isEmpty()) return ready.remove(random.nextInt(ready.size()));
            if (later.isEmpty()) return null;
            nowNanos = later.element().dueNanos;
        }
    }

    /** A coordinator that is being stepped. Its class is not public, so other packages hold it through this. */
    public final class Driven {
        private final Coordinator coordinator;
        private final Runnable onDone;
        private final Object process = owner;
        private boolean awake;
        private long steppings;

        private Driven(Coordinator coordinator, Runnable onDone) {
            this.coordinator = coordinator;
            this.onDone = onDone;
        }

        public boolean isDone() {
            return coordinator.isDone();
        }

        public void checkSucceeded() throws SieveException {
            coordinator.checkSucceeded();
        }

        private void wake() {
            if (awake || isDone()) return;
            awake = true;
            as(process, () -> after(0, this::step));
        }

        private void step() {
            awake = false;
            if (isDone()) return;
            long stepping = ++steppings;
            if (coordinator.step()) {
                if (isDone()) onDone.run();
                else wake();
            } else if (coordinator.nanosUntilDue() != Coordinator.NEVER) {
                after(coordinator.nanosUntilDue(), () -> {
                    if (steppings == stepping) wake();
                });
            }
        }
    }

    /**
     * Starts to step a coordinator. As on a real thread, one that has nothing to do is stepped again only when it is
     * woken or its time is due, so a lost wake-up leaves it unfinished.
     */
    final Driven drive(Coordinator coordinator, Runnable onDone) {
        Driven driven = new Driven(coordinator, onDone);
        coordinator.link.onChange(driven::wake);
        driven.wake();
        return driven;
    }

    /** Runs until nothing more can happen. */
    final void run(Coordinator... coordinators) {
        for (Coordinator each : coordinators) drive(each, () -> {});
        runUntil(() -> false);
    }

    /** Runs one coordinator, which must come to an end, and throws what it failed with. */
    final void finish(Coordinator coordinator) throws SieveException {
        run(coordinator);
        assertThat(coordinator.isDone()).as("it has ended").isTrue();
        coordinator.checkSucceeded();
    }

    final Receiver receiver(Link link, Backend backend) throws SieveException {
        Destination destination = new Destination(
                backend,
                new Request.Put("", false, false),
                new Destination.Rules(OnExists.REPLACE, true, false),
                folder -> {});
        return new Receiver(link, this, entry -> null, destination, new ReceiveListener() {}, new Meter());
    }
}
