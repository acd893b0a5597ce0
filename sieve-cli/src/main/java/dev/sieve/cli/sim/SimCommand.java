package dev.sieve.cli.sim;

import dev.sieve.SieveException;
import dev.sieve.batch.BatchRule;
import dev.sieve.batch.BatchRule.Kind;
import dev.sieve.cli.options.BatchOptions;
import dev.sieve.cli.options.Usage;
import dev.sieve.internal.text.Printable;
import dev.sieve.sim.Arrivals;
import dev.sieve.sim.Experiment;
import dev.sieve.sim.Report;
import dev.sieve.sim.Trace;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code sieve sim}: turns options into an {@link Experiment} and prints its {@link Report}. */
@Command(
        name = "sim",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = {
            "Predict how long files take to arrive under each batching rule.",
            "With no options, repeats the experiment of Lim (2011). Times are printed in seconds."
        },
        footer = {"", "Example:", "  sieve sim --rate 0.5,1,2 --batch size,greedy --batch-timeout 2s --target 5s"})
public final class SimCommand implements Callable<Integer> {
    private static final List<Double> THESIS_RATES = List.of(0.1, 0.3, 0.5, 0.7, 0.9, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5);
    private static final int THESIS_REQUESTS = 2500;
    private static final int MAX_RATES = 1000;
    private static final double ROUGH_VARIATION = 0.5;

    @Spec
    @SuppressWarnings("NullAway.Init") // Picocli sets it.
    private CommandSpec spec;

    @Option(
            names = "--rate",
            split = ",",
            paramLabel = "R",
            description = "Requests a second (default: 0.1 to 3.5, a range to suit a fit, or a trace's own rate).")
    private @Nullable List<Double> rates;

    @Option(names = "--burst", paramLabel = "N", description = "Requests come in bursts of this mean size.")
    private @Nullable Double burst;

    @Option(names = "--trace", paramLabel = "FILE", description = "Replay a CSV file with the columns time and size.")
    private @Nullable Path traceFile;

    @Option(
            names = "--batch",
            split = ",",
            paramLabel = "RULE",
            converter = BatchOptions.KindConverter.class,
            description = "Any of none, size and greedy (default: all three).")
    private @Nullable List<Kind> kinds;

    @Mixin
    private final BatchOptions batchOptions = new BatchOptions();

    @Mixin
    private final ServiceOptions serviceOptions = new ServiceOptions();

    @Option(names = "--links", paramLabel = "N", description = "Transfers that can run at once (default: 1).")
    private int links = 1;

    @Option(
            names = "--requests",
            paramLabel = "N",
            description = "Requests in a run (default: 2500, or a whole trace).")
    private @Nullable Integer requests;

    @Option(names = "--warmup", paramLabel = "N", description = "Do not measure the first N requests of a run.")
    private int warmup;

    @Option(names = "--runs", paramLabel = "N", description = "Independent runs (default: 5).")
    private int runs = 5;

    @Option(names = "--seed", paramLabel = "N", description = "The same seed gives the same output (default: 1).")
    private long seed = 1;

    @Option(
            names = "--target",
            paramLabel = "T",
            description = "Recommend the rule that delivers files within this time with the fewest transfers.")
    private @Nullable Duration target;

    @Option(
            names = "--target-on",
            paramLabel = "FIGURE",
            description = "The figure that must meet the target: mean, p50, p95 or p99 (the default).")
    private Statistic statistic = Statistic.P99;

    @Option(names = "--json", description = "Print a line of JSON for each rate and rule.")
    private boolean json;

    @Option(names = "--csv", description = "Print the same fields as CSV.")
    private boolean csv;

    @Option(names = "--plot", paramLabel = "FILE", description = "Draw turnaround against rate in a PNG file.")
    private @Nullable Path plot;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Override
    public Integer call() throws SieveException {
        checkOutput();
        try {
            simulate();
        } catch (IllegalArgumentException e) { // The simulator words its range checks for users.
            throw new SieveException(SieveException.Kind.USAGE, String.valueOf(e.getMessage()), e);
        }
        return 0;
    }

    private void simulate() throws SieveException {
        List<BatchRule> rules = batchOptions.rules(kinds == null ? List.of(Kind.values()) : kinds);
        Arrivals arrivals = arrivals();
        int length = Objects.requireNonNullElse(
                requests, arrivals instanceof Trace trace ? trace.requests() : THESIS_REQUESTS);
        Experiment experiment = new Experiment(arrivals, serviceOptions.service(), links, length, warmup, runs, seed);
        List<Double> chosenRates = rates(experiment);

        // All that can fail comes before the first line of output.
        Report report = Report.of(experiment, chosenRates, rules);
        List<String> conclusions = conclusions(experiment, chosenRates, rules);
        if (plot != null) report.plot(plot);

        PrintWriter out = spec.commandLine().getOut();
        PrintWriter err = spec.commandLine().getErr();
        remarks(experiment).forEach(err::println);
        err.flush();
        out.print(json ? report.json() : csv ? report.csv() : report.table());
        if (!json && !csv && !conclusions.isEmpty()) out.println();
        out.flush();
        PrintWriter notes = json || csv ? err : out;
        conclusions.forEach(notes::println);
        notes.flush();
    }

    private void checkOutput() throws SieveException {
        if (json && csv) throw Usage.error("--json and --csv both write to standard output; choose one");
        if (plot != null && !plot.toString().toLowerCase(Locale.ROOT).endsWith(".png")) {
            throw Usage.error(
                    "cannot plot to " + Printable.of(plot.toString()) + ": plots are PNG images; end the name in .png");
        }
    }

    private Arrivals arrivals() throws SieveException {
        if (traceFile == null) return burst == null ? Arrivals.poisson() : Arrivals.bursty(burst);
        if (burst != null) throw Usage.error("--trace and --burst both say how requests arrive; choose one");
        return Trace.read(traceFile);
    }

    private List<Double> rates(Experiment experiment) throws SieveException {
        if (rates == null) {
            if (experiment.arrivals() instanceof Trace trace) return List.of(trace.rate());
            if (!serviceOptions.isFitted()) return THESIS_RATES;
            // The thesis's rates are about the same shares of what its link carried without batching.
            double capacity = experiment.capacity(BatchRule.none());
            return THESIS_RATES.stream()
                    .map(share -> BigDecimal.valueOf(share * capacity)
                            .round(new MathContext(3))
                            .doubleValue())
                    .toList();
        }
        if (rates.size() > MAX_RATES)
            throw Usage.error(rates.size() + " rates are too many; give at most " + MAX_RATES);
        return rates.stream().distinct().toList();
    }

    private List<String> remarks(Experiment experiment) {
        List<String> remarks = new ArrayList<>();
        if (serviceOptions.isFitted()) {
            remarks.add(Notes.fitted(experiment.service()));
            if (experiment.service().variation() > ROUGH_VARIATION)
                remarks.add("the times scatter widely, as on a busy machine, so take the figures as rough");
        }
        if (experiment.arrivals() instanceof Trace trace) {
            boolean sizeMatters = experiment.service().megabyteSeconds() > 0;
            if (trace.hasSizes() && !sizeMatters)
                remarks.add("the sizes in the trace have no effect; add --mb-time to count them");
            if (!trace.hasSizes() && sizeMatters)
                remarks.add("the trace has no size column; every file counts as --file-mb");
        }
        return remarks;
    }

    private List<String> conclusions(Experiment experiment, List<Double> chosenRates, List<BatchRule> rules) {
        List<String> conclusions = new ArrayList<>();
        for (BatchRule rule : rules) {
            boolean compared = rule.kind() == Kind.SIZE && rules.contains(BatchRule.none());
            if (compared) conclusions.add(Notes.crossover(experiment, rule));
        }
        if (target != null) {
            for (double rate : chosenRates) conclusions.add(Notes.recommendation(experiment, rate, statistic, target));
        }
        return conclusions;
    }
}
