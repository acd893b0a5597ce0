package dev.sieve.sim;

import dev.sieve.batch.BatchRule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** Searches over rates and rules, to say when batching pays and which rule to use. */
public final class Advice {
    private static final int CROSSOVER_REQUESTS = 100_000;
    private static final int CROSSOVER_HALVINGS = 10;
    private static final List<Integer> SIZES = List.of(2, 3, 5, 10, 20, 50, 100, 1000);

    private Advice() {}

    /**
     * Returns the rate above which {@code rule} has a lower mean turnaround than no batching: 0 if it wins
     * throughout, and empty if it never does. Bisects to a thousandth of the rate that saturates no batching, and
     * so assumes that the curves cross once.
     */
    public static OptionalDouble crossover(Experiment experiment, BatchRule rule) {
        double saturation = experiment.capacity(BatchRule.none());
        if (experiment.capacity(rule) <= saturation) return OptionalDouble.empty();
        Experiment probe = probe(experiment);
        double loses = 0;
        double wins = saturation;
        for (int i = 0; i < CROSSOVER_HALVINGS; i++) {
            double rate = (loses + wins) / 2;
            if (turnaround(probe, rate, rule) <= turnaround(probe, rate, BatchRule.none())) wins = rate;
            else loses = rate;
        }
        return OptionalDouble.of(loses == 0 ? 0 : Numbers.rounded((loses + wins) / 2, 3));
    }

    /**
     * Returns the stable rule that needs the fewest transfers while the whole interval of {@code measure} stays
     * within the target. If no rule does, returns the stable one that comes nearest; empty if none is stable.
     */
    public static Optional<Result> recommend(Experiment experiment, double rate, Measure measure, Duration target) {
        double seconds = target.toSeconds() + target.toNanosPart() / VirtualTime.NANOS_PER_SECOND;
        Numbers.requireWithin("target (s)", seconds, 1e-6, 86_400);
        List<Result> stable = candidates(target).stream()
                .filter(rule -> Result.isStable(rate / experiment.capacity(rule)))
                .map(rule -> experiment.run(rate, rule))
                .toList();
        Comparator<Result> quickest =
                Comparator.comparingDouble(result -> result.get(measure).upper());
        Comparator<Result> fullest = Comparator.comparingDouble(
                result -> -result.get(Measure.BATCH_SIZE).mean());
        return stable.stream()
                .filter(result -> result.get(measure).upper() <= seconds)
                .min(fullest.thenComparing(quickest))
                .or(() -> stable.stream().min(quickest));
    }

    /** A size without a timeout is left out: it would strand the last files whenever arrivals pause. */
    private static List<BatchRule> candidates(Duration target) {
        List<BatchRule> rules = new ArrayList<>(List.of(BatchRule.greedy(), BatchRule.none()));
        for (int size : SIZES) {
            for (int quarters = 1; quarters <= 3; quarters++) {
                rules.add(BatchRule.sizeOrTimeout(
                        size, target.multipliedBy(quarters).dividedBy(4)));
            }
        }
        return rules;
    }

    /** The curves cross near saturation, where short runs are noisy, so the search has a run length of its own. */
    private static Experiment probe(Experiment of) {
        return of.arrivals() instanceof Trace
                ? new Experiment(of.arrivals(), of.service(), of.links(), of.requests(), of.warmup(), 1, of.seed())
                : new Experiment(of.arrivals(), of.service(), of.links(), CROSSOVER_REQUESTS, 0, 1, of.seed());
    }

    private static double turnaround(Experiment experiment, double rate, BatchRule rule) {
        double allowed = Math.max(Experiment.MIN_RATE, Math.min(rate, Experiment.MAX_RATE));
        return experiment.run(allowed, rule).get(Measure.TURNAROUND).mean();
    }
}
