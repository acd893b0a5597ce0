package dev.sieve.sim;

import dev.sieve.batch.BatchRule;
import java.util.EnumMap;
import java.util.Map;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.simple.RandomSource;

/**
 * A system to simulate, and for how long. Equal experiments give equal results, and every rule meets the same
 * arrivals. A value out of range causes an {@link IllegalArgumentException} whose message is fit for users.
 *
 * <pre>{@code
 * Result result = Experiment.thesis(2500, 5, 1).run(0.9, BatchRule.greedy());
 * double seconds = result.get(Measure.TURNAROUND).mean();
 * }</pre>
 *
 * @param links how many transfers can run at once
 * @param requests the length of each run
 * @param warmup how many of a run's first requests are left out of the measures
 * @param runs how many independent runs each {@link Estimate} is the mean of
 */
public record Experiment(Arrivals arrivals, Service service, int links, int requests, int warmup, int runs, long seed) {
    static final double MIN_RATE = 1e-6;
    static final double MAX_RATE = 1e6;

    public Experiment {
        Numbers.requireWithin("number of links", links, 1, 1024);
        Numbers.requireWithin(
                "number of requests", requests, 1, arrivals instanceof Trace trace ? trace.requests() : 1e9);
        Numbers.requireWithin("warm-up", warmup, 0, requests - 1);
        Numbers.requireWithin("number of runs", runs, 1, 10_000);
    }

    /** The system of Lim (2011): Poisson arrivals, one link and its measured transfer times. */
    public static Experiment thesis(int requests, int runs, long seed) {
        return new Experiment(Arrivals.poisson(), Service.THESIS, 1, requests, 0, runs, seed);
    }

    /** Refuses a rate that {@link #run} would refuse, so that a list can be checked before any of it is run. */
    static void checkRate(double rate) {
        Numbers.requireWithin("rate", rate, MIN_RATE, MAX_RATE);
    }

    /** Simulates {@code rule} at {@code rate} requests a second, on the calling thread. */
    public Result run(double rate, BatchRule rule) {
        checkRate(rate);
        Measure[] measures = Measure.values();
        double[][] values = new double[measures.length][runs];
        UniformRandomProvider seeds = RandomSource.SPLIT_MIX_64.create(seed);
        for (int run = 0; run < runs; run++) {
            Tally tally = new Engine(this, rate, rule, seeds.nextLong(), seeds.nextLong()).run();
            for (int m = 0; m < measures.length; m++) values[m][run] = tally.value(measures[m], links);
        }
        Map<Measure, Estimate> estimates = new EnumMap<>(Measure.class);
        for (int m = 0; m < measures.length; m++) estimates.put(measures[m], Estimate.of(values[m]));
        return new Result(rate, rule, rate / capacity(rule), estimates, ClosedForm.of(this, rate, rule));
    }

    /** Returns the rate at which the links saturate, with every batch as full as the rule allows. May be infinite. */
    public double capacity(BatchRule rule) {
        double megabytes = arrivals.megabytes(0, requests, service.fileMegabytes()) / requests;
        double setupShare = rule.maxFiles() == BatchRule.UNCAPPED ? 0 : service.setupSeconds() / rule.maxFiles();
        return links / (setupShare + service.fileSeconds() + megabytes * service.megabyteSeconds());
    }
}
