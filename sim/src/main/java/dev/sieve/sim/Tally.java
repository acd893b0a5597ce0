package dev.sieve.sim;

import static dev.sieve.sim.VirtualTime.NANOS_PER_SECOND;

import org.HdrHistogram.Histogram;

/** What one run measured, in constant memory. */
final class Tally {
    /** Three digits put a percentile within 0.1% of the true one, in 440 KB. */
    private final Histogram turnarounds = new Histogram(Long.MAX_VALUE, 3);

    private double totalDelayNanos;
    private double totalServiceNanos;
    private double elapsedNanos;
    private double waitingNanos;
    private double busyNanos;
    private long batches;
    private long batchedFiles;

    void elapse(long nanos, int waiting, int busyLinks) {
        elapsedNanos += (double) nanos;
        waitingNanos += (double) nanos * waiting;
        busyNanos += (double) nanos * busyLinks;
    }

    void request(long delayNanos, long serviceNanos) {
        totalDelayNanos += (double) delayNanos;
        totalServiceNanos += (double) serviceNanos;
        turnarounds.recordValue(delayNanos + serviceNanos);
    }

    void batch(int files) {
        batches++;
        batchedFiles += files;
    }

    /** Returns this run's value of a measure; times are in seconds. */
    double value(Measure measure, int links) {
        long requests = turnarounds.getTotalCount();
        double elapsed = Math.max(1, elapsedNanos);
        return switch (measure) {
            case TURNAROUND -> (totalDelayNanos + totalServiceNanos) / requests / NANOS_PER_SECOND;
            case TURNAROUND_P50 -> percentile(50);
            case TURNAROUND_P95 -> percentile(95);
            case TURNAROUND_P99 -> percentile(99);
            case QUEUE_DELAY -> totalDelayNanos / requests / NANOS_PER_SECOND;
            case QUEUE_LENGTH -> waitingNanos / elapsed;
            case UTILISATION -> busyNanos / elapsed / links;
            case BATCH_SIZE -> (double) batchedFiles / batches;
        };
    }

    private double percentile(double percent) {
        return turnarounds.medianEquivalentValue(turnarounds.getValueAtPercentile(percent)) / NANOS_PER_SECOND;
    }
}
