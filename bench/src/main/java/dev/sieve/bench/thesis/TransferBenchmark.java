package dev.sieve.bench.thesis;

import static java.util.Objects.requireNonNull;

import dev.sieve.bench.Readings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * An iteration is one round, in which every arm of a suite is sent once. JMH would run points one after another, and
 * a noisy machine would then favour some; here they take turns. {@link Readings} hands JMH the time of each.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class TransferBenchmark {
    @Param
    public Suite suite = Suite.SHARE;

    @Param
    public Setting setting = Setting.TODAY;

    @Param("QUICK")
    public Profile profile = Profile.QUICK;

    private final List<Arm> arms = new ArrayList<>();
    private @Nullable Testbed testbed;
    private String cipherSuite = "";

    /** Warms up without the shaped link, on which the compiler would get little to see in the same time. */
    @Setup(Level.Trial)
    public void start() throws IOException {
        Testbed started = new Testbed(setting, profile);
        testbed = started;
        cipherSuite = started.checkCipherSuite();
        arms.addAll(suite.arms(profile));
        long end = System.nanoTime() + profile.warmUp.toNanos();
        for (int i = 0; System.nanoTime() < end; i++) started.sendUnshaped(arms.get(i % arms.size()));
    }

    @Benchmark
    public void round() throws IOException {
        for (Arm arm : arms) Transfers.add(arm, requireNonNull(testbed).send(arm));
        Transfers.addCipherSuite(cipherSuite);
        Collections.reverse(arms); // So that neither system always goes first.
    }

    @TearDown(Level.Trial)
    public void stop() throws IOException {
        if (testbed != null) testbed.close();
    }
}
