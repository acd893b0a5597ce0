package dev.sieve.internal.transfer;

import dev.sieve.SieveException;
import dev.sieve.internal.protocol.Link;
import dev.sieve.server.SimulatedSession;
import dev.sieve.simulation.Replaces;
import dev.sieve.simulation.World;
import java.lang.reflect.Field;

/** Has the simulation step the coordinators that a {@link SessionDriver} would step on a thread of their own. */
public final class SimulatedDriver {
    private SimulatedDriver() {}

    /** A client waits for its request. A server's session goes on in a later step, so that sessions can overlap. */
    @Replaces
    public static void run(SessionDriver driver, Coordinator coordinator) throws SieveException {
        Simulation simulation = World.current();
        SimulatedSession session = SimulatedSession.starting();
        if (session != null) {
            session.onStarted(simulation.drive(coordinator, session::onRequestDone));
            return;
        }
        Runnable wakeDriver = wakeUpOf(coordinator.link);
        World.current().await(simulation.drive(coordinator, () -> {})::isDone);
        coordinator.link.onChange(wakeDriver);
        coordinator.checkSucceeded();
    }

    private static Runnable wakeUpOf(Link link) {
        try {
            Field field = Link.class.getDeclaredField("onChange");
            field.setAccessible(true);
            return (Runnable) field.get(link);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Link has changed", e);
        }
    }
}
