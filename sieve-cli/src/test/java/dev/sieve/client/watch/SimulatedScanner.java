package dev.sieve.client.watch;

import dev.sieve.simulation.Replaces;
import dev.sieve.simulation.SimulatedProcess;
import dev.sieve.simulation.World;
import java.lang.reflect.Field;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Steps a watcher's real scanner from the simulation, in place of the thread that the watcher would give it. */
public final class SimulatedScanner {
    private static final long EVENT_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private SimulatedScanner() {}

    @Replaces
    public static void scan(Watcher watcher, FolderScanner scanner) {
        World world = World.current();
        SimulatedProcess process = world.process();
        Semaphore wakeUps = wakeUpsOf(watcher);
        world.onSourceEvent(name -> world.as(
                process,
                () -> world.after(world.random().nextLong(EVENT_NANOS), () -> {
                    if (process.isAlive()) scanner.touched(name, false);
                    wakeUps.release();
                })));
        step(scanner, wakeUps);
    }

    private static void step(FolderScanner scanner, Semaphore wakeUps) {
        World world = World.current();
        if (!world.process().isAlive()) {
            scanner.close();
            return;
        }
        try {
            scanner.step(0);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        wakeUps.release();
        world.after(scanner.idleNanos(), () -> step(scanner, wakeUps));
    }

    private static Semaphore wakeUpsOf(Watcher watcher) {
        try {
            Field field = Watcher.class.getDeclaredField("wakeUps");
            field.setAccessible(true);
            return (Semaphore) field.get(watcher);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Watcher has changed", e);
        }
    }
}
