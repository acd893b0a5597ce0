package dev.sieve.server;

import dev.sieve.SieveException;
import dev.sieve.internal.protocol.Attempt;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.protocol.Handshake;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Message;
import dev.sieve.internal.protocol.Request;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.transfer.SessionDriver;
import dev.sieve.internal.transfer.Simulation;
import dev.sieve.internal.transfer.Source;
import dev.sieve.simulation.Replaces;
import dev.sieve.simulation.World;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Takes a session's requests in the order in which {@link ServerSession} does, but never blocks, so that any number of
 * sessions overlap on one thread. The real {@link Requests} carries each one out.
 */
public final class SimulatedSession {
    private static SimulatedSession starting;

    final Link link;
    final Attempt attempt;
    final long startNanos;
    private final World world = World.current();
    private final SimulatedServer server;
    private final String client;
    private final Requests requests;

    /** What the request has opened. The real code closes it on return, which here comes before the request's end. */
    private final List<Runnable> closers = new ArrayList<>();

    private Simulation.Driven running;
    private Message request;
    private boolean asked;
    private boolean ended;

    /** Whether it has stored beside another session of its client, whose end the server had not heard of. */
    boolean overlaps;

    SimulatedSession(SimulatedServer server, Handshake handshake, String client) {
        this.server = server;
        this.client = client;
        link = handshake.link();
        attempt = handshake.attempt();
        startNanos = world.nanoTime();
        SessionEvents events = new SessionEvents(server.options.listener(), link, new AtomicInteger());
        requests = new Requests(
                server.options, new ServerListener.Client(client, ""), link, new SessionDriver(link), events);
    }

    /** Returns the session whose request is being set up, or null. */
    public static SimulatedSession starting() {
        return starting;
    }

    @Replaces(in = "Requests")
    public static void close(Backend view) {
        starting.closers.add(view::close);
    }

    @Replaces(in = "Requests")
    public static void close(Source walk) {
        starting.closers.add(walk::close);
    }

    void start() {
        server.process.sessions++;
        link.inviteRequest();
        awaitRequest();
    }

    private void awaitRequest() {
        link.onChange(() -> world.as(server.process, () -> world.after(0, this::look)));
        link.wake();
    }

    private void look() {
        if (ended || running != null) return;
        try {
            if (request != null || !(asked || link.isAsked())) link.checkAlive();
            asked |= link.isAsked();
            if (!asked) return;
            link.openWindow();
            if (request == null) request = link.poll();
            if (request instanceof Request.Put && hasEarlierAttempt()) {
                world.after(TimeUnit.MILLISECONDS.toNanos(WaitNotice.LOOK_MILLIS), this::look);
            } else if (request != null) {
                begin();
            }
        } catch (SieveException e) {
            end(e);
        }
    }

    private boolean hasEarlierAttempt() {
        return server.sessions.stream()
                .anyMatch(other -> other.running != null
                        && other.request instanceof Request.Put
                        && !other.link.isAlive()
                        && other.client.equals(client));
    }

    private void begin() throws SieveException {
        for (SimulatedSession other : server.sessions) {
            if (other.running == null || !other.client.equals(client)) continue;
            overlaps = true;
            other.overlaps = true;
        }
        starting = this;
        try {
            if (request instanceof Request.Put put) requests.put(put, () -> {});
            else requests.get((Request.Get) request);
        } finally {
            starting = null;
        }
    }

    public void onStarted(Simulation.Driven coordinator) {
        running = coordinator;
    }

    public void onRequestDone() {
        try {
            closeOpened();
            running.checkSucceeded();
            running = null;
            request = null;
            awaitRequest();
        } catch (SieveException e) {
            end(e);
        } catch (RuntimeException e) {
            end(Faults.of(e));
        }
    }

    private void closeOpened() {
        closers.forEach(Runnable::run);
        closers.clear();
    }

    private void end(SieveException failure) {
        ended = true;
        closeOpened();
        world.checkExpected(failure);
        link.close(link.isIdle() && failure.kind() == SieveException.Kind.CONNECTION ? null : failure);
        server.sessions.remove(this);
        server.process.sessions--;
    }
}
