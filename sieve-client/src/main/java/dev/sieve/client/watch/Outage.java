package dev.sieve.client.watch;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.TransferReport;
import dev.sieve.internal.os.BackOff;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Decides what follows a failure of the server or the link: a pause, or the end. Confined to the sending thread. */
final class Outage {
    private static final BackOff PAUSES = new BackOff(Duration.ofMillis(250), Duration.ofSeconds(30));
    private static final long REMINDER_NANOS = TimeUnit.HOURS.toNanos(1);
    private static final Set<SieveException.Kind> NEED_A_PERSON =
            Set.of(SieveException.Kind.USAGE, SieveException.Kind.REFUSED, SieveException.Kind.INTEGRITY);

    private final Consumer<String> notes;
    private final LongSupplier clock;
    private final RandomGenerator random;
    private @Nullable SieveException last;
    private int failures;
    private int fullDisks;
    private long sinceNanos;
    private long toldNanos;
    private long resumeNanos;
    private String told = "";

    Outage(Consumer<String> notes, LongSupplier clock, RandomGenerator random) {
        this.notes = notes;
        this.clock = clock;
        this.random = random;
    }

    /** Returns how long the server is still to be left alone. */
    long pauseNanos() {
        return Math.max(0, resumeNanos - clock.getAsLong());
    }

    /**
     * Starts a pause, or throws a failure that waiting cannot cure. Such a failure must come twice in a row: a server
     * that restarts between two channels of a session refuses the second, and a sound line may flip one bit.
     */
    void failed(SieveException failure) throws SieveException {
        if (NEED_A_PERSON.contains(failure.kind()) && last != null && last.kind() == failure.kind()) throw failure;
        last = failure;
        long now = clock.getAsLong();
        if (failures == 0) sinceNanos = now;
        pause(++failures);
        if (failure.kind() == SieveException.Kind.USAGE || failure.kind() == SieveException.Kind.REFUSED) return;
        String message = String.valueOf(failure.getMessage()).replaceAll("; (run it again|try again).*", "");
        if (message.equals(told) && now - toldNanos < REMINDER_NANOS) return;
        told = message;
        toldNanos = now;
        notes.accept(message + "; files wait while the watcher keeps trying");
    }

    /** The server has answered. */
    void over() {
        if (!told.isEmpty()) {
            notes.accept("connected, after " + TimeUnit.NANOSECONDS.toSeconds(clock.getAsLong() - sinceNanos) + " s");
        }
        last = null;
        failures = 0;
        told = "";
    }

    /** A batch has ended. While nothing fits on the server's disk, new files should not each find that out at once. */
    void batchEnded(TransferReport report) {
        if (report.files() > 0) fullDisks = 0;
        else if (report.outcomes().getOrDefault(FileResult.Outcome.NO_SPACE, 0L) > 0) pause(++fullDisks);
    }

    private void pause(int count) {
        resumeNanos = clock.getAsLong() + PAUSES.nanosAfter(count, random);
    }
}
