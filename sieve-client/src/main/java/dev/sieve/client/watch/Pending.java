package dev.sieve.client.watch;

/** A file between being noticed and being delivered. Guarded by its {@link Backlog}. */
final class Pending {
    /** How far the server's word counts that it has the file already, when it went by size and time. */
    enum Comparison {
        /** It counts, as it does for {@code send}: the file was there before the watcher. */
        SIZE_AND_TIME,
        /** The file is new, so that would be a surprise, and is checked by content. */
        CONFIRMED,
        /** An earlier state may have arrived, so only the content can tell. */
        CONTENT
    }

    static final long AT_REST = Long.MAX_VALUE;

    final String name;
    final long number;
    final long noticedNanos;
    FileSnapshot snapshot;
    Comparison comparison;

    /** While it has a timer, when that runs out; in the queue, when it joined. */
    long dueNanos;

    /** When its present run of changes began, or {@link #AT_REST}. */
    long changingSinceNanos;

    boolean calledRestless;
    boolean sending;
    int failures;
    String lastFailure = "";

    Pending(String name, long number, FileSnapshot snapshot, Comparison comparison, long now) {
        this.name = name;
        this.number = number;
        this.snapshot = snapshot;
        this.comparison = comparison;
        noticedNanos = now;
        changingSinceNanos = now;
    }
}
