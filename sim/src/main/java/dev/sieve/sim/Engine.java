package dev.sieve.sim;

import dev.sieve.batch.BatchRule;
import java.util.function.LongSupplier;
import org.apache.commons.rng.sampling.distribution.ContinuousSampler;

/**
 * One run: requests arrive, wait in one line, and leave in batches on whichever link is free.
 *
 * <p>The line is not stored. Requests leave in the order in which they came, so a second reader of the same seeded
 * arrival times, trailing the first, knows when each of them arrived. Memory is the same however long the line gets.
 */
final class Engine {
    private static final byte ARRIVAL = 0;
    private static final byte LINK_FREED = 1;
    private static final byte TIMER = 2;

    private final Experiment experiment;
    private final BatchRule rule;
    private final LongSupplier joining;
    private final LongSupplier leaving;
    private final ContinuousSampler serviceFactors;
    private final EventQueue events;
    private final Tally tally = new Tally();

    private long now;
    private long oldestArrival;
    private int arrived;
    private int departed;
    private int busyLinks;
    private boolean timerSet;

    Engine(Experiment experiment, double rate, BatchRule rule, long arrivalSeed, long serviceSeed) {
        this.experiment = experiment;
        this.rule = rule;
        joining = experiment.arrivals().times(rate, arrivalSeed);
        leaving = experiment.arrivals().times(rate, arrivalSeed);
        serviceFactors = experiment.service().factors(serviceSeed);
        events = new EventQueue(experiment.links() + 2); // The next arrival, the timer, and one for each link.
    }

    Tally run() {
        events.add(joining.getAsLong(), ARRIVAL);
        oldestArrival = leaving.getAsLong();
        while (departed < experiment.requests() || busyLinks > 0) {
            advanceTo(events.nextTime());
            // The whole instant first, so that files which come together can leave together.
            do {
                handle(events.remove());
            } while (!events.isEmpty() && events.nextTime() == now);
            dispatch();
        }
        return tally;
    }

    private void advanceTo(long time) {
        boolean measuring = experiment.warmup() == 0 || arrived > experiment.warmup();
        if (measuring) tally.elapse(time - now, arrived - departed, busyLinks);
        now = time;
    }

    private void handle(byte event) {
        switch (event) {
            case ARRIVAL -> {
                if (++arrived < experiment.requests()) events.add(joining.getAsLong(), ARRIVAL);
            }
            case LINK_FREED -> busyLinks--;
            case TIMER -> timerSet = false;
            default -> throw new AssertionError(event);
        }
    }

    private void dispatch() {
        while (arrived > departed) {
            int waiting = arrived - departed;
            long waited = VirtualTime.checked(now - oldestArrival);
            if (busyLinks == experiment.links()) return;
            int files = rule.release(waiting, waited);
            if (files == 0) {
                long due = rule.nanosUntilDue(waiting, waited);
                if (due != BatchRule.NEVER) setTimer(due);
                if (due != BatchRule.NEVER || arrived < experiment.requests()) return;
                files = waiting; // The run's last batch can never fill, so it leaves short.
            }
            transfer(files);
        }
    }

    /** Deadlines only move later, so a timer that is already set rings in time, and the rule is asked again. */
    private void setTimer(long delayNanos) {
        if (!timerSet) events.add(now + delayNanos, TIMER);
        timerSet = true;
    }

    private void transfer(int files) {
        Service service = experiment.service();
        double megabytes = experiment.arrivals().megabytes(departed, files, service.fileMegabytes());
        long serviceNanos = VirtualTime.nanos(service.meanSeconds(files, megabytes) * serviceFactors.sample());
        busyLinks++;
        events.add(now + serviceNanos, LINK_FREED);
        for (int i = 0; i < files; i++) {
            if (departed >= experiment.warmup()) tally.request(now - oldestArrival, serviceNanos);
            if (++departed < experiment.requests()) oldestArrival = leaving.getAsLong();
        }
        if (departed > experiment.warmup()) tally.batch(files);
    }
}
