package dev.sieve.sim;

/** What a run measures. Times are in seconds. */
public enum Measure {
    /** The mean time from a request's arrival to the end of its transfer. */
    TURNAROUND("turnaround"),
    TURNAROUND_P50("turnaroundP50"),
    TURNAROUND_P95("turnaroundP95"),
    TURNAROUND_P99("turnaroundP99"),
    /** The mean time from a request's arrival to the start of its transfer. */
    QUEUE_DELAY("queueDelay"),
    /** The number of requests that wait, averaged over time. */
    QUEUE_LENGTH("queueLength"),
    /** The share of the time for which a link is busy. */
    UTILISATION("utilisation"),
    /** The mean number of files in a transfer. */
    BATCH_SIZE("meanBatchSize");

    /** The name in JSON and CSV. */
    final String field;

    Measure(String field) {
        this.field = field;
    }
}
