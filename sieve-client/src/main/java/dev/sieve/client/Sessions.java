package dev.sieve.client;

import dev.sieve.SieveException;
import dev.sieve.TransferReport;
import dev.sieve.internal.protocol.Attempt;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.protocol.Setback;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Keeps a client's session open between requests, and makes a new one, with back-off, when it is lost. */
final class Sessions implements AutoCloseable {
    private static final int CANCEL_WAIT_SECONDS = 3;

    /** One try at a transfer. */
    interface Transfer {
        void run(ClientSession session, Tally tally) throws IOException;
    }

    private final ClientOptions options;
    private final ReentrantLock running = new ReentrantLock();
    private final CountDownLatch closed = new CountDownLatch(1);
    private final Retries retries;
    private Attempt attempt = Attempt.first();
    private volatile @Nullable Dialer dialer;
    private volatile @Nullable ClientSession session;

    Sessions(ClientOptions options) {
        this.options = options;
        retries = new Retries(options);
    }

    /** Runs a transfer. After a failure it is tried again only if {@code repeatable} says that it still can be. */
    TransferReport run(BooleanSupplier repeatable, Transfer transfer) throws SieveException {
        running.lock();
        try {
            Dialer ready = dialer();
            Tally tally = new Tally(options, options.retries() > 0 || options.wantsClear());
            retries.startTransfer();
            while (true) {
                boolean kept = session != null;
                try {
                    once(connect(ready), transfer, tally);
                    retries.succeeded();
                    return tally.report();
                } catch (SieveException e) {
                    checkOpen();
                    // A proxy may close an idle channel just as a request begins, which says nothing about a new one.
                    if (kept && Setback.PLAIN_BROKEN.caused(e) && repeatable.getAsBoolean()) continue;
                    pause(retries.after(e, repeatable.getAsBoolean()));
                }
            }
        } finally {
            running.unlock();
        }
    }

    private Dialer dialer() throws SieveException {
        checkOpen();
        options.endpoint().checkUsable();
        Dialer ready = dialer == null ? options.endpoint().newDialer(options) : dialer;
        dialer = ready;
        return ready;
    }

    private ClientSession connect(Dialer ready) throws SieveException {
        ClientSession current = session;
        if (current != null && current.link().isWhole()) return current;
        end(null);
        attempt = attempt.next();
        current = ClientSession.open(ready, retries.optionsForSession(), attempt);
        current.driver().onWaiting(reason -> options.listener().onNote("waiting for the server, because " + reason));
        session = current;
        if (closed.getCount() == 0) current.link().cancel(cancelled());
        return current;
    }

    private void once(ClientSession current, Transfer transfer, Tally tally) throws SieveException {
        try {
            tally.startAttempt(current);
            transfer.run(current, tally);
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

    private void pause(Duration time) throws SieveException {
        try {
            if (closed.await(time.toNanos(), TimeUnit.NANOSECONDS)) throw cancelled();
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
