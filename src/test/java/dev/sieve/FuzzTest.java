package dev.sieve;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.internal.os.Buffers;
import io.netty.buffer.PoolArenaMetric;
import io.netty.buffer.PooledByteBufAllocator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * A property that holds for any bytes at all. The normal build checks it on the seeds, and {@code mvn -Pfuzz test} goes
 * on to search with Jazzer, in a JVM of its own.
 */
public abstract class FuzzTest {
    private static final String SUMMARY = "(#\\d+\\s+DONE|Done \\d+ runs).*";

    private static FuzzTest running;

    /** Returns small inputs that reach deep. Some must be accepted, or the search would stay at the first check. */
    protected abstract List<byte[]> seeds() throws Exception;

    /** Throws if the property fails, and says whether the input was accepted. */
    protected abstract boolean check(byte[] input) throws Exception;

    @Test
    void holds() throws Exception {
        List<byte[]> seeds = seeds();
        boolean accepted = false;
        for (byte[] seed : seeds) accepted |= check(seed);
        assertThat(accepted).as("a seed is accepted").isTrue();
        Integer seconds = Integer.getInteger("fuzz.seconds");
        if (seconds != null) search(seeds, seconds);
    }

    /** Jazzer calls this first. */
    public static void fuzzerInitialize(String[] arguments) throws ReflectiveOperationException {
        var constructor = Class.forName(arguments[0]).asSubclass(FuzzTest.class).getDeclaredConstructor();
        constructor.setAccessible(true);
        running = constructor.newInstance();
    }

    /** Jazzer calls this for each input. */
    public static void fuzzerTestOneInput(byte[] input) throws Exception {
        running.check(input);
        for (PoolArenaMetric arena :
                ((PooledByteBufAllocator) Buffers.POOL).metric().directArenas()) {
            if (arena.numActiveAllocations() != 0) throw new AssertionError("a buffer was never released");
        }
    }

    /** Returns seeds in which each character stands for one byte. */
    protected static List<byte[]> latin1(String... seeds) {
        return Stream.of(seeds).map(seed -> seed.getBytes(ISO_8859_1)).toList();
    }

    /** Returns a length at which to cut an input into pieces. It changes with the input, and so is searched too. */
    protected static int pieceBytes(byte[] input) {
        return 1 + Math.floorMod(Arrays.hashCode(input), 61);
    }

    /** Returns a file that holds these bytes until the next call, for readers that take a path. */
    protected static Path saved(byte[] input) throws IOException {
        return Files.write(
                Path.of("target", "fuzz-input-" + ProcessHandle.current().pid()), input);
    }

    private void search(List<byte[]> seeds, int seconds) throws Exception {
        Path folder = Path.of("target", "fuzz", getClass().getSimpleName()).toAbsolutePath();
        Path corpus = Files.createDirectories(folder.resolve("corpus"));
        for (int i = 0; i < seeds.size(); i++) Files.write(corpus.resolve("seed-" + i), seeds.get(i));
        Path log = folder.resolve("log");
        Process jazzer = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-XX:+UseSerialGC",
                        "-XX:-OmitStackTraceInFastThrow",
                        "-Dio.netty.leakDetection.level=disabled",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "com.code_intelligence.jazzer.Jazzer",
                        "--target_class=" + FuzzTest.class.getName(),
                        "--target_args=" + getClass().getName(),
                        "--instrumentation_includes=dev.sieve.**",
                        "--mutator_framework=false",
                        "--custom_hook_includes=dev.sieve.**",
                        "--keep_going=10",
                        "--reproducer_path=" + folder,
                        "-artifact_prefix=" + folder + "/",
                        "-max_total_time=" + seconds,
                        "-max_len=4096",
                        "-timeout=30",
                        corpus.toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        int status = jazzer.waitFor();
        List<String> lines = Files.readAllLines(log, ISO_8859_1);
        lines.stream().filter(line -> line.matches(SUMMARY)).forEach(System.out::println);
        assertThat(lines.stream().filter(line -> line.startsWith("== Java Exception")))
                .as("findings in %s", log)
                .isEmpty();
        assertThat(status).as("Jazzer's exit status; see %s", log).isZero();
    }
}
