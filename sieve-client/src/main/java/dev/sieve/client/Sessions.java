package dev.sieve.client;

import dev.sieve.SieveException;
import dev.sieve.TransferReport;
import dev.sieve.internal.os.BackOff;
import dev.sieve.internal.protocol.Faults;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Keeps a client's session open between requests, and makes a new one, with back-off, when it is lost. */
final class Sessions implements AutoCloseable {
    private static final BackOff DELAYS = new BackOff(Duration.ofMillis(500), Duration.ofSeconds(30));
    private static final int CANCEL_WAIT_SECONDS = 3;

    /** One try at a transfer. */
    interface Attempt {
        void run(ClientSession session, Tally tally) throws IOException;
    }

    private final ClientOptions options;
    private final ReentrantLock running = new ReentrantLock();
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile @Nullable Dialer dialer;
    private volatile @Nullable ClientSession session;

    Sessions(ClientOptions options) {
        this.options = options;
    }

    /** Runs a transfer. One that is not {@code repeatable} is tried again only until it has a session. */
    TransferReport run(boolean repeatable, Attempt attempt) throws SieveException {
        running.lock();
        try {
            Dialer ready = dialer();
            Tally tally = new Tally(options.listener(), repeatable && options.retries() > 0);
            for (int failures = 0; ; failures++) {
                boolean started = false;
                try {
                    ClientSession current = connect(ready);
                    started = true;
                    once(current, attempt, tally);
                    return tally.report();
                } catch (SieveException e) {
                    checkOpen();
                    boolean hopeful = e.kind() == SieveException.Kind.CONNECTION && (repeatable || !started);
                    if (!hopeful || failures >= options.retries()) throw e;
                    backOff(e, failures);
                }
            }
        } finally {
            running.unlock();
        }
    }

    private Dialer dialer() throws SieveException {
        checkOpen();
        options.credentials().checkUsableAs(false);
        options.credentials().checkValid(Instant.now());
        Dialer ready = dialer == null ? new Dialer(options) : dialer;
        dialer = ready;
        return ready;
    }

    private ClientSession connect(Dialer ready) throws SieveException {
        ClientSession current = session;
        if (current != null && current.link().isWhole()) return current;
        end(null);
        current = ClientSession.open(ready, options);
        session = current;
        if (closed.getCount() == 0) current.link().cancel(cancelled());
        return current;
    }

    private void once(ClientSession current, Attempt attempt, Tally tally) throws SieveException {
        try {
            tally.startAttempt(current);
            attempt.run(current, tally);
        } catch (IOException e) {
            SieveException failure = Faults.of(e);
            end(failure);
            throw failure;
        } catch (RuntimeException e) {
            end(new SieveException(SieveException.Kind.OTHER, "the client failed"));
            throw e;
        } finally {
            tally.endAttempt(current);
        }
    }

    private void backOff(SieveException cause, int failures) throws SieveException {
        long millis = TimeUnit.NANOSECONDS.toMillis(DELAYS.nanosAfter(failures + 1, ThreadLocalRandom.current()));
        options.listener()
                .onNote(String.format(
                        Locale.ROOT,
                        "%s; retry %d of %d in %.1f s",
                        cause.reason(),
                        failures + 1,
                        options.retries(),
                        millis / 1000.0));
        try {
            if (closed.await(millis, TimeUnit.MILLISECONDS)) throw cancelled();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw cancelled();
        }
    }

    void disconnect() {
        running.lock();
        try {
            end(null);
        } finally {
            running.unlock();
        }
    }

    private void end(@Nullable SieveException failure) {
        ClientSession current = session;
        session = null;
        if (current != null) current.link().close(failure);
    }

    private void checkOpen() throws SieveException {
        if (closed.getCount() == 0) throw cancelled();
    }

    private static SieveException cancelled() {
        return new SieveException(SieveException.Kind.OTHER, "the transfer was stopped; run it again to resume");
    }

    /** Stops a transfer that another thread runs, and gives that a moment to leave its files resumable. */
    @Override
    public synchronized void close() {
        if (closed.getCount() == 0) return;
        closed.countDown();
        ClientSession current = session;
        Dialer ready = dialer;
        if (current != null) current.link().cancel(cancelled());
        else if (ready != null) ready.hangUp();
        try {
            if (running.tryLock(CANCEL_WAIT_SECONDS, TimeUnit.SECONDS)) {
                try {
                    end(null);
                } finally {
                    running.unlock();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (ready != null) ready.close();
    }
}
