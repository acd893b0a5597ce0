package dev.sieve.sim;

import dev.sieve.batch.BatchRule;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;

/**
 * The outcome of one rule at one rate.
 *
 * @param load the rate as a share of the most that the links can carry under this rule
 * @param closedForm the long-run values that queueing theory gives, for the measures where it gives one
 */
public record Result(
        double rate, BatchRule rule, double load, Map<Measure, Estimate> estimates, Map<Measure, Double> closedForm) {

    public Result {
        estimates = Map.copyOf(estimates);
        closedForm = Map.copyOf(closedForm);
    }

    /** Returns false if the queue grows without end, so that the figures depend on the length of the run. */
    public boolean stable() {
        return isStable(load);
    }

    /** Returns what the runs measured. */
    public Estimate get(Measure measure) {
        return Objects.requireNonNull(estimates.get(measure));
    }

    /** Returns the long-run value that queueing theory gives, if it gives one. */
    public OptionalDouble exact(Measure measure) {
        Double value = closedForm.get(measure);
        return value == null ? OptionalDouble.empty() : OptionalDouble.of(value);
    }

    static boolean isStable(double load) {
        return load < 1 - 1e-12; // A load of exactly 1 is unstable, even if rounding puts it just below.
    }
}
