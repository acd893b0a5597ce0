package dev.sieve.internal.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.OnExists;
import dev.sieve.SieveException;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Request;
import dev.sieve.internal.store.Backend;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** Runs coordinators and their workers on one thread, in an order that a seed decides, with a clock of its own. */
final class Simulation implements Scheduler {
    private final Random random;
    private final List<Runnable> tasks = new ArrayList<>();
    private long nowNanos;

    Simulation(long seed) {
        random = new Random(seed);
    }

    @Override
    public void execute(Runnable task) {
        tasks.add(task);
    }

    @Override
    public long nanoTime() {
        return nowNanos;
    }

    Receiver receiver(Link link, Backend backend) throws SieveException {
        Destination destination = new Destination(
                backend,
                new Request.Put("", false, false),
                new Destination.Rules(OnExists.REPLACE, true, false),
                folder -> {});
        return new Receiver(link, this, entry -> null, destination, new ReceiveListener() {}, new Meter());
    }

    /**
     * Runs until nothing more can happen. As on a real thread, a coordinator that has nothing to do is stepped again only
     * when it is woken or its time is due, so a lost wake-up leaves it unfinished.
     */
    void run(Coordinator... coordinators) {
        Set<Coordinator> awake = new LinkedHashSet<>(List.of(coordinators));
        for (Coordinator each : coordinators) each.link.onChange(() -> awake.add(each));
        while (true) {
            awake.removeIf(Coordinator::isDone);
            if (awake.isEmpty() && tasks.isEmpty() && !sleep(coordinators, awake)) return;
            int choice = random.nextInt(awake.size() + tasks.size());
            if (choice < tasks.size()) {
                tasks.remove(choice).run();
            } else {
                Coordinator chosen = List.copyOf(awake).get(choice - tasks.size());
                awake.remove(chosen);
                if (chosen.step()) awake.add(chosen);
            }
        }
    }

    private boolean sleep(Coordinator[] coordinators, Set<Coordinator> awake) {
        Coordinator first = Stream.of(coordinators)
                .filter(each -> !each.isDone() && each.nanosUntilDue() != Coordinator.NEVER)
                .min(Comparator.comparingLong(Coordinator::nanosUntilDue))
                .orElse(null);
        if (first == null) return false;
        nowNanos += first.nanosUntilDue();
        return awake.add(first);
    }

    /** Runs one coordinator, which must come to an end, and throws what it failed with. */
    void finish(Coordinator coordinator) throws SieveException {
        run(coordinator);
        assertThat(coordinator.isDone()).as("it has ended").isTrue();
        coordinator.checkSucceeded();
    }
}
