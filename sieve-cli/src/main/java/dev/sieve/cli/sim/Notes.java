package dev.sieve.cli.sim;

import dev.sieve.batch.BatchRule;
import dev.sieve.sim.Advice;
import dev.sieve.sim.Experiment;
import dev.sieve.sim.Measure;
import dev.sieve.sim.Result;
import dev.sieve.sim.Service;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalDouble;

/** The sentences that accompany the figures. */
final class Notes {
    private Notes() {}

    static String fitted(Service service) {
        return "transfer times: set-up " + millis(service.setupSeconds()) + ", " + millis(service.fileSeconds())
                + " a file, " + millis(service.megabyteSeconds()) + " a MB, files of " + figure(service.fileMegabytes())
                + " MB, variation " + figure(service.variation());
    }

    static String crossover(Experiment experiment, BatchRule rule) {
        OptionalDouble rate = Advice.crossover(experiment, rule);
        if (rate.isEmpty()) return "crossover: " + rule + " never beats no batching";
        if (rate.getAsDouble() == 0) return "crossover: " + rule + " is no worse than no batching at any rate";
        return "crossover: " + rule + " beats no batching above " + figure(rate.getAsDouble()) + " requests a second";
    }

    static String recommendation(Experiment experiment, double rate, Statistic statistic, Duration target) {
        Optional<Result> best = Advice.recommend(experiment, rate, statistic.measure, target);
        String start = "at " + figure(rate) + " requests a second, ";
        if (best.isEmpty()) return start + "every rule is unstable; add --links";
        Result result = best.get();
        double targetSeconds = target.toNanos() / 1e9;
        String goal = statistic + " turnaround within " + figure(targetSeconds) + "s";
        String choice = flags(result.rule()) + " (" + statistic + " "
                + figure(result.get(statistic.measure).mean()) + "s, "
                + figure(result.get(Measure.BATCH_SIZE).mean()) + " files a transfer)";
        return result.get(statistic.measure).upper() <= targetSeconds
                ? start + "for " + goal + " use " + choice
                : start + "no rule is sure to keep " + goal + "; the nearest is " + choice;
    }

    private static String flags(BatchRule rule) {
        String size = rule.kind() == BatchRule.Kind.SIZE ? " --batch-size " + rule.maxFiles() : "";
        String timeout = rule.timeout()
                .map(time -> " --batch-timeout " + plain(BigDecimal.valueOf(time.toNanos(), 9)) + "s")
                .orElse("");
        return "--batch " + rule.kind() + size + timeout;
    }

    private static String millis(double seconds) {
        return figure(Math.rint(seconds * 1e9) / 1e6) + "ms";
    }

    private static String figure(double value) {
        return plain(BigDecimal.valueOf(value).round(new MathContext(4)));
    }

    private static String plain(BigDecimal value) {
        return value.stripTrailingZeros().toPlainString();
    }
}
