package dev.sieve.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs the real client, watcher and store under seeded faults. docs/testing.md describes the model. */
class SimulationTest {
    private static final int USUAL_SEEDS = 250;
    private static final int MAX_SHOWN = 20;
    private static final int MAX_SEARCHED = 10_000;

    @Test
    @Timeout(value = 2, unit = TimeUnit.HOURS)
    void seeds() {
        long first = Long.getLong("simulation.first", 1);
        int count = Integer.getInteger("simulation.seeds", USUAL_SEEDS);
        Plant plant = Plant.valueOf(System.getProperty("simulation.plant", "NONE"));
        List<AssertionError> failures = new ArrayList<>();
        Map<String, Integer> met = new TreeMap<>();
        for (long seed = first; seed < first + count && failures.size() < MAX_SHOWN; seed++) {
            try {
                for (String each : Seeds.run(seed, plant).met()) met.merge(each, 1, Integer::sum);
            } catch (AssertionError e) {
                System.out.println(e.getMessage().lines().findFirst().orElseThrow());
                failures.add(e);
            }
        }
        if (!failures.isEmpty()) throw failures.get(0);
        System.out.println("simulation: " + count + " seeds passed. So many met each fault, call and path: " + met);
        if (count < USUAL_SEEDS) return;
        for (Adversity.Kind fault : Adversity.Kind.values()) assertThat(met).containsKey(fault.name());
        assertThat(met)
                .containsKeys("syncfs", "link", "resume", "delta", "clear", "view", "deletion", "removal")
                .containsKeys("removal by a watcher", "AT_CLIENT", "AT_SERVER");
    }

    /** A change to Sieve may give a seed a new course, so each fix also has a plain test. */
    @ParameterizedTest
    @CsvSource({
        "15, a failed sender spun while it waited for a worker",
        "92, a failed sender spun while it waited for a worker",
        "2991, a client that lost power sent what its old session was still storing",
        "4602, a client that lost power sent what its old session was still storing",
        "730, a scratch file of a killed server kept a mirror from deleting its folder",
        "3711, a scratch file of a killed server kept a mirror from deleting its folder"
    })
    void aSeedThatOnceFailedPasses(long seed, String fault) {
        assertThat(Seeds.run(seed, Plant.NONE).met()).as(fault).contains("rename");
    }

    @Test
    void aSeedGivesTheSameTraceAgain() {
        List<Seeds.Outcome> first = LongStream.range(0, 12)
                .mapToObj(seed -> Seeds.run(seed, Plant.NONE))
                .toList();
        // In another order, so that anything which one run leaves to the next would show.
        for (int seed = first.size() - 1; seed >= 0; seed--)
            assertThat(Seeds.run(seed, Plant.NONE)).isEqualTo(first.get(seed));
        assertThat(first).extracting(Seeds.Outcome::trace).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NONE")
    void aPlantedFaultIsCaught(Plant plant) {
        for (long seed = 1; seed <= MAX_SEARCHED; seed++) {
            try {
                Seeds.run(seed, plant);
            } catch (AssertionError caught) {
                // One fault may break several promises, and the test is of the check for this one.
                if (!caught.getMessage().contains(plant.symptom)) continue;
                assertThat(caught).hasMessageContaining("-Dsimulation.first=" + seed + " -Dsimulation.plant=" + plant);
                System.out.println("simulation: " + plant + " is caught by "
                        + caught.getMessage().lines().findFirst().orElseThrow());
                Seeds.run(seed, Plant.NONE);
                return;
            }
        }
        throw new AssertionError("no seed up to " + MAX_SEARCHED + " shows it");
    }
}
