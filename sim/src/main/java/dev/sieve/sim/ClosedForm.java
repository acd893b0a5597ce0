package dev.sieve.sim;

import dev.sieve.batch.BatchRule;
import dev.sieve.sim.Service.Distribution;
import java.util.Map;
import org.apache.commons.statistics.distribution.GammaDistribution;

/** Long-run means from queueing theory, for Poisson arrivals that leave in batches of one fixed size. */
final class ClosedForm {
    private static final double UNKNOWN = Double.NaN;
    private static final int MAX_TERMS = 100_000;

    private ClosedForm() {}

    /** Returns the measures that a formula gives: none if the system is unstable or has no formula. */
    static Map<Measure, Double> of(Experiment experiment, double rate, BatchRule rule) {
        int files = rule.maxFiles();
        boolean fixedSize = files == 1
                || (rule.kind() == BatchRule.Kind.SIZE && rule.timeout().isEmpty());
        boolean poisson = experiment.arrivals().equals(Arrivals.poisson());
        double load = rate / experiment.capacity(rule);
        if (!poisson || !fixedSize || !Result.isStable(load)) return Map.of();

        Service service = experiment.service();
        double seconds = service.meanSeconds(files, files * service.fileMegabytes());
        double gathering = (files - 1) / (2 * rate);
        double delay = gathering + waitForLink(service, experiment.links(), files, rate, seconds);
        if (Double.isNaN(delay)) return Map.of();
        return Map.of(
                Measure.TURNAROUND,
                delay + seconds,
                Measure.QUEUE_DELAY,
                delay,
                Measure.QUEUE_LENGTH,
                rate * delay,
                Measure.UTILISATION,
                load);
    }

    private static double waitForLink(Service service, int links, int files, double rate, double seconds) {
        if (links == 1 && files == 1) return pollaczekKhinchine(rate, seconds, service.variation());
        // With equal transfers the links take turns, so each gets a batch at every (links * files)th arrival.
        if (service.variation() == 0) return spitzer((double) links * files, rate, seconds);
        if (files == 1 && service.distribution() == Distribution.EXPONENTIAL) return erlangC(links, rate, seconds);
        return UNKNOWN;
    }

    /** M/G/1, of which M/D/1 and M/M/1 are the cases with a variation of 0 and 1. */
    private static double pollaczekKhinchine(double rate, double seconds, double variation) {
        double load = rate * seconds;
        return load * seconds * (1 + variation * variation) / (2 * (1 - load));
    }

    /** M/M/c, by way of Erlang's B recurrence, which needs no factorials. */
    private static double erlangC(int links, double rate, double seconds) {
        double offered = rate * seconds;
        double blocked = 1;
        for (int n = 1; n <= links; n++) blocked = offered * blocked / (n + offered * blocked);
        double queued = blocked / (1 - offered / links * (1 - blocked));
        return queued * seconds / (links - offered);
    }

    /** E_k/D/1, by Spitzer's series: the sum over n of E[max(0, n transfers - n gaps)] / n. */
    private static double spitzer(double k, double rate, double seconds) {
        double wait = 0;
        for (int n = 1; n <= MAX_TERMS; n++) {
            double work = n * seconds;
            double term =
                    (work * arriveWithin(n * k, rate, work) - n * k / rate * arriveWithin(n * k + 1, rate, work)) / n;
            wait += term;
            if (term <= 1e-10 * seconds) return wait;
        }
        return UNKNOWN; // So near saturation, the series converges too slowly.
    }

    private static double arriveWithin(double requests, double rate, double seconds) {
        return GammaDistribution.of(requests, 1 / rate).cumulativeProbability(seconds);
    }
}
