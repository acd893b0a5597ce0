package dev.sieve.simulation;

import dev.sieve.client.watch.SimulatedScanner;
import dev.sieve.internal.store.SimulatedDirectory;
import dev.sieve.internal.store.StorePlants;
import dev.sieve.internal.transfer.SimulatedDriver;
import dev.sieve.internal.transfer.TransferPlants;
import dev.sieve.server.SimulatedSession;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;

/** Runs seeds in the rewritten copy of Sieve. Only the JDK's types pass between that copy and the tests. */
public final class Seeds implements BiFunction<Long, String, Map.Entry<Long, Set<String>>> {
    private static final boolean TRACE = Boolean.getBoolean("simulation.trace");
    private static BiFunction<Long, String, Map.Entry<Long, Set<String>>> rewritten;

    /** A digest of a run's trace, and the faults and rarer paths that it met. */
    record Outcome(long trace, Set<String> met) {}

    /** A failure names the command that repeats it. */
    static Outcome run(long seed, Plant plant) {
        try {
            Map.Entry<Long, Set<String>> outcome = rewritten().apply(seed, plant.name());
            return new Outcome(outcome.getKey(), outcome.getValue());
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(
                    "seed " + seed + ": " + (e instanceof AssertionError ? e.getMessage() : e) + "\nRepeat it with:\n"
                            + "mvn -q -Dquick test -pl sieve-cli -am -Dsurefire.failIfNoSpecifiedTests=false"
                            + " -Dtest='SimulationTest#seeds' -Dsimulation.trace=true -Dsimulation.seeds=1"
                            + " -Dsimulation.first=" + seed
                            + (plant == Plant.NONE ? "" : " -Dsimulation.plant=" + plant),
                    e);
        }
    }

    @SuppressWarnings("unchecked") // It is this very class.
    private static BiFunction<Long, String, Map.Entry<Long, Set<String>>> rewritten() {
        if (rewritten != null) return rewritten;
        ClassLoader loader = new RewritingLoader(
                SystemCalls.class,
                SimulatedDirectory.class,
                SimulatedDirectory.ByDescriptor.class,
                SimulatedDriver.class,
                SimulatedSession.class,
                SimulatedScanner.class,
                StorePlants.class,
                TransferPlants.class);
        try {
            rewritten = (BiFunction<Long, String, Map.Entry<Long, Set<String>>>)
                    loader.loadClass(Seeds.class.getName()).getConstructor().newInstance();
            return rewritten;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot load the simulation", e);
        }
    }

    @Override
    public Map.Entry<Long, Set<String>> apply(Long seed, String plant) {
        World world = new World(seed, Plant.valueOf(plant), TRACE ? System.out::println : null);
        return Map.entry(world.plant.mayShowIn(world) ? world.run() : 0, world.met);
    }
}
