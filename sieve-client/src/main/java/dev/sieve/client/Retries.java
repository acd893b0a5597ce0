package dev.sieve.client;

import dev.sieve.SieveException;
import dev.sieve.internal.os.BackOff;
import dev.sieve.internal.protocol.Setback;
import dev.sieve.internal.text.Remedy;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;

/** Decides what follows a failed attempt: another at once, another after a pause, or the end. For one thread at a time. */
final class Retries {
    private static final BackOff DELAYS = new BackOff(Duration.ofMillis(500), Duration.ofSeconds(30));

    /** A request may cross the closing of an idle session, but hardly this often. */
    private static final int MAX_DISMISSALS = 3;

    private final ClientOptions options;
    private int failures;
    private int dismissals;

    // These last until a transfer succeeds, because a watcher repeats whole transfers.
    private boolean plainBroke;
    private boolean secureOnly;

    Retries(ClientOptions options) {
        this.options = options;
    }

    void startTransfer() {
        failures = 0;
        dismissals = 0;
    }

    void succeeded() {
        plainBroke = false;
        secureOnly = false;
    }

    ClientOptions optionsForSession() {
        return secureOnly ? options.withoutPlainChannels() : options;
    }

    /** Returns the pause before the next attempt, or throws if there is to be none. */
    Duration after(SieveException failure, boolean repeatable) throws SieveException {
        if (repeatable && Setback.DISMISSED.caused(failure) && dismissals++ < MAX_DISMISSALS) return Duration.ZERO;
        boolean stalled = Setback.PLAIN_STALLED.caused(failure);
        boolean broken = Setback.PLAIN_BROKEN.caused(failure);
        boolean mayRetry = repeatable && failures < options.retries();
        // One break may be that of the whole line, so plain channels get a second chance unless it would be the last.
        boolean blocked = stalled || (broken && (plainBroke || (mayRetry && failures + 1 == options.retries())));
        plainBroke |= broken;
        // A monitor that cuts a session must not be got round.
        boolean inspected = options.sending().hasView();
        if (repeatable && blocked && !secureOnly && !inspected) {
            secureOnly = true;
            options.listener().onNote(failure.reason() + ", so everything goes over TLS");
            if (stalled) return Duration.ZERO;
        }
        if (!mayRetry && (stalled || broken)) {
            String advice = inspected
                    ? "a monitor on the path may have stopped it at a finding, so ask whoever runs that"
                    : "run it again or, if the network blocks plain channels, " + Remedy.SEND_SECURE;
            throw new SieveException(failure.kind(), failure.reason(), advice, failure);
        }
        boolean hopeful = failure.kind() == SieveException.Kind.CONNECTION || Setback.SESSION_UNKNOWN.caused(failure);
        if (!mayRetry || !hopeful) throw failure;
        Duration pause = Duration.ofNanos(DELAYS.nanosAfter(++failures, ThreadLocalRandom.current()));
        options.listener()
                .onNote(String.format(
                        Locale.ROOT,
                        "%s; retry %d of %d in %.1f s",
                        failure.reason(),
                        failures,
                        options.retries(),
                        pause.toMillis() / 1000.0));
        return pause;
    }
}
