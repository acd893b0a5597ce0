package dev.sieve.cli.sim;

import dev.sieve.sim.Measure;
import java.util.Locale;

/** The figures of turnaround on which a target can be set. */
enum Statistic {
    MEAN(Measure.TURNAROUND),
    P50(Measure.TURNAROUND_P50),
    P95(Measure.TURNAROUND_P95),
    P99(Measure.TURNAROUND_P99);

    final Measure measure;

    Statistic(Measure measure) {
        this.measure = measure;
    }

    /** Picocli accepts this spelling as well as the constant's name. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
