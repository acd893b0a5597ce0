package dev.sieve.server;

import dev.sieve.internal.os.Workers;
import dev.sieve.internal.protocol.Link;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Tells the listeners of one session's events, in order and on another thread. The session waits for them only while
 * its client is there, so a listener that hangs cannot keep a dead session's memory and files. No event is dropped.
 */
final class SessionEvents {
    private static final int MAX_AHEAD = 256;

    /** With this many events unheard in the whole server, dead sessions wait too. */
    private static final int MAX_UNHEARD = 65_536;

    private static final Executor THREADS = Workers.unbounded("sieve-listener");

    private final ServerListener listener;
    private final Link link;
    private final AtomicInteger unheardInServer;

    /** Guarded by this. An event stays in the queue until it has been heard. */
    private final Queue<Consumer<ServerListener>> unheard = new ArrayDeque<>();

    private volatile boolean waiting;

    SessionEvents(ServerListener listener, Link link, AtomicInteger unheardInServer) {
        this.listener = listener;
        this.link = link;
        this.unheardInServer = unheardInServer;
    }

    synchronized void tell(Consumer<ServerListener> event) {
        awaitWhile(() -> (unheard.size() >= MAX_AHEAD && link.isAlive())
                || (!unheard.isEmpty() && unheardInServer.get() >= MAX_UNHEARD));
        unheardInServer.incrementAndGet();
        unheard.add(event);
        if (unheard.size() == 1) THREADS.execute(() -> deliver(event));
    }

    /** Waits until the listeners have heard everything, or the client has gone. */
    synchronized void flush() {
        awaitWhile(() -> !unheard.isEmpty() && link.isAlive());
    }

    /** Waits until the listeners have heard everything. */
    synchronized void drain() {
        awaitWhile(() -> !unheard.isEmpty());
    }

    boolean isWaiting() {
        return waiting;
    }

    private void awaitWhile(BooleanSupplier condition) {
        if (!condition.getAsBoolean()) return;
        waiting = true;
        WaitNotice notice = new WaitNotice(link, "its hook or its log is behind");
        try {
            do {
                TimeUnit.MILLISECONDS.timedWait(this, WaitNotice.LOOK_MILLIS);
                notice.sendIfDue();
            } while (condition.getAsBoolean());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            waiting = false;
        }
    }

    private void deliver(Consumer<ServerListener> first) {
        for (Consumer<ServerListener> event = first; event != null; event = next()) event.accept(listener);
    }

    private synchronized @Nullable Consumer<ServerListener> next() {
        unheard.remove();
        unheardInServer.decrementAndGet();
        if (unheard.isEmpty()) notifyAll();
        return unheard.peek();
    }
}
