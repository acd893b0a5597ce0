package dev.sieve.batch;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;

/**
 * Decides when waiting files leave, oldest first. Immutable, and without a clock: the caller measures the wait.
 *
 * <p>A size is from 1 to 1,000,000 and a timeout at most 365 days; any other throws IllegalArgumentException.
 *
 * <p>Whenever a link is free, call {@link #release}. If nothing leaves, ask again when a file arrives or after
 * {@link #nanosUntilDue}, whichever comes first. Neither call allocates.
 */
public final class BatchRule {
    /** The families of rules, named as {@code --batch} names them. */
    public enum Kind {
        NONE,
        SIZE,
        GREEDY;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** What {@link #nanosUntilDue} answers when only an arrival can release a batch. */
    public static final long NEVER = Long.MAX_VALUE;

    /** The {@link #maxFiles()} of a greedy rule without a cap. */
    public static final int UNCAPPED = Integer.MAX_VALUE;

    private static final int MAX_SIZE = 1_000_000;
    private static final Duration MAX_TIMEOUT = Duration.ofDays(365);

    private final Kind kind;
    private final int minFiles;
    private final int maxFiles;
    private final long timeoutNanos;

    private BatchRule(Kind kind, int minFiles, int maxFiles, long timeoutNanos) {
        this.kind = kind;
        this.minFiles = minFiles;
        this.maxFiles = maxFiles;
        this.timeoutNanos = timeoutNanos;
    }

    /** Each file leaves alone. */
    public static BatchRule none() {
        return new BatchRule(Kind.NONE, 1, 1, NEVER);
    }

    /** Exactly {@code files} leave together, however long they take to gather, as in Lim (2011). */
    public static BatchRule size(int files) {
        return new BatchRule(Kind.SIZE, checked(files), files, NEVER);
    }

    /** As {@link #size}, but a short batch leaves once its oldest file has waited for {@code timeout}. */
    public static BatchRule sizeOrTimeout(int files, Duration timeout) {
        if (timeout.isNegative() || timeout.compareTo(MAX_TIMEOUT) > 0) {
            throw new IllegalArgumentException("a batch timeout of " + seconds(timeout) + " is out of range; give 0 to "
                    + MAX_TIMEOUT.toDays() + " days");
        }
        return new BatchRule(Kind.SIZE, checked(files), files, timeout.toNanos());
    }

    /** Everything that waits leaves as soon as a link is free. */
    public static BatchRule greedy() {
        return new BatchRule(Kind.GREEDY, 1, UNCAPPED, NEVER);
    }

    /** As {@link #greedy()}, but at most {@code cap} files at a time. */
    public static BatchRule greedy(int cap) {
        return new BatchRule(Kind.GREEDY, 1, checked(cap), NEVER);
    }

    /** Returns how many of the waiting files leave now on a free link; 0 means that they wait on. */
    public int release(int waiting, long oldestWaitNanos) {
        return nanosUntilDue(waiting, oldestWaitNanos) == 0 ? Math.min(waiting, maxFiles) : 0;
    }

    /** Returns how much longer the files wait if no other arrives: 0 if some are due, or {@link #NEVER}. */
    public long nanosUntilDue(int waiting, long oldestWaitNanos) {
        if (waiting >= minFiles) return 0;
        if (waiting <= 0 || timeoutNanos == NEVER) return NEVER;
        return Math.max(0, timeoutNanos - Math.max(0, oldestWaitNanos));
    }

    public Kind kind() {
        return kind;
    }

    /** Returns the largest batch, or {@link #UNCAPPED}. */
    public int maxFiles() {
        return maxFiles;
    }

    /** Returns the wait after which a short batch leaves, if there is one. */
    public Optional<Duration> timeout() {
        return timeoutNanos == NEVER ? Optional.empty() : Optional.of(Duration.ofNanos(timeoutNanos));
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof BatchRule rule
                && kind == rule.kind
                && maxFiles == rule.maxFiles
                && timeoutNanos == rule.timeoutNanos;
    }

    @Override
    public int hashCode() {
        return Objects.hash(kind, maxFiles, timeoutNanos);
    }

    /** Returns a short label, such as {@code size 5 or 2s}. */
    @Override
    public String toString() {
        return switch (kind) {
            case NONE -> "none";
            case SIZE ->
                "size " + maxFiles + timeout().map(t -> " or " + seconds(t)).orElse("");
            case GREEDY -> maxFiles == UNCAPPED ? "greedy" : "greedy up to " + maxFiles;
        };
    }

    private static int checked(int files) {
        if (files >= 1 && files <= MAX_SIZE) return files;
        throw new IllegalArgumentException("a batch size of " + files + " is out of range; give 1 to " + MAX_SIZE);
    }

    private static String seconds(Duration time) {
        BigDecimal seconds = BigDecimal.valueOf(time.toSeconds()).add(BigDecimal.valueOf(time.toNanosPart(), 9));
        return seconds.stripTrailingZeros().toPlainString() + "s";
    }
}
