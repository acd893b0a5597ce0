package dev.sieve.server;

import dev.sieve.SieveException;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.protocol.Feature;
import dev.sieve.internal.protocol.Handshake;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Role;
import dev.sieve.internal.protocol.WindowBudget;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.DiskBackend;
import dev.sieve.simulation.SimulatedProcess;
import dev.sieve.simulation.Socket;
import dev.sieve.simulation.World;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/** Takes the simulation's connections through the real handshakes. It stands in for TLS and for admission. */
public final class SimulatedServer {
    private static final Duration GREETING_TIME = Duration.ofSeconds(30);

    public final SimulatedProcess process;
    final List<SimulatedSession> sessions = new ArrayList<>();
    final ServerOptions options;
    private final World world = World.current();
    private final Link.Settings settings;

    /** Serves the disk of the current process. */
    public SimulatedServer(Path root, UnaryOperator<Backend> incoming, UnaryOperator<ServerBuilder> choices)
            throws SieveException {
        process = world.process();
        ServerBuilder builder = new ServerBuilder(marker -> DiskBackend.serve(root, false), incoming, null);
        options = choices.apply(builder.transport(World.TRANSPORT)).options();
        Set<Feature> features = EnumSet.allOf(Feature.class);
        if (!options.marker().allowsClear()) features.remove(Feature.CLEAR_GET);
        settings = new Link.Settings(
                Role.SERVER, features, WindowBudget.forThisProcess(), options.timeout(), true, null, world::nanoTime);
    }

    /** Returns when the oldest session began, or the largest long. */
    public long oldestSessionNanos() {
        return sessions.isEmpty() ? Long.MAX_VALUE : sessions.get(0).startNanos;
    }

    public boolean hasOverlappingSessions() {
        return sessions.stream().anyMatch(session -> session.overlaps);
    }

    public void accept(Socket socket, String client) {
        Handshake handshake = Handshake.accept(socket, socket.secure, settings, this::findLink);
        CompletableFuture<?> unused = socket.greet(handshake, GREETING_TIME).whenComplete((same, failure) -> {
            if (failure != null) refuse(socket, handshake, failure);
            else world.execute(() -> admit(socket, handshake, client));
        });
    }

    private void admit(Socket socket, Handshake handshake, String client) {
        try {
            if (handshake.isFirst()) open(socket, new SimulatedSession(this, handshake, client));
            else socket.join();
        } catch (SieveException e) {
            refuse(socket, handshake, e);
        }
    }

    private void open(Socket first, SimulatedSession session) throws SieveException {
        for (SimulatedSession other : sessions) {
            if (other.attempt.follows(session.attempt)) throw SessionTable.replaced();
            if (session.attempt.follows(other.attempt)) other.link.cancel(SessionTable.replaced());
        }
        first.join();
        sessions.add(session);
        session.start();
    }

    private static void refuse(Socket socket, Handshake handshake, Throwable cause) {
        boolean explain = socket.secure && cause instanceof SieveException;
        if (explain) handshake.refuse(Faults.of(cause));
        socket.close(explain);
    }

    private Link findLink(byte[] id) {
        for (SimulatedSession session : sessions) {
            if (Arrays.equals(session.link.sessionId(), id)) return session.link;
        }
        return null;
    }
}
