package dev.sieve.bench.edge;

import static java.util.Objects.requireNonNull;

import dev.sieve.bench.Rounds;
import dev.sieve.bench.edge.Wrk.Result;
import dev.sieve.bench.process.Places;
import dev.sieve.bench.process.Programs;
import dev.sieve.bench.report.Machine;
import dev.sieve.bench.report.Output;
import dev.sieve.bench.report.Plot;
import dev.sieve.bench.report.Sample;
import dev.sieve.bench.report.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Repeats Wiersma's experiment on loopback, with our transform beside the paper's. */
@Command(
        name = "edge",
        description = "Loads an edge with wrk: passthrough, Sieve, AES and the two RSA forms.",
        sortOptions = false)
public final class EdgeCommand implements Callable<Integer> {
    /** The five renditions of section 4.3. */
    private static final List<Integer> BITS_A_SECOND = List.of(388_227, 770_624, 1_148_766, 1_996_574, 2_823_478);

    private static final int SEGMENTS_A_RENDITION = 10;
    private static final int WARM_UP_CONNECTIONS = 10;

    @Option(names = "--forms", split = ",", paramLabel = "NAME", description = "Of ${COMPLETION-CANDIDATES}.")
    private List<Contender> forms = List.of(Contender.values());

    @Option(names = "--connections", split = ",", description = "The loads (default: 1,10,100,1000).")
    private List<Integer> loads = List.of(1, 10, 100, 1000);

    @Option(names = "--segment-millis", description = "The playing time of a segment (default: 2000).")
    private int segmentMillis = 2000;

    @Option(names = "--seconds", description = "The length of each load (default: 3).")
    private int seconds = 3;

    @Option(names = "--rounds", description = "Loads of each form and size, after one to warm up (default: 3).")
    private int rounds = 3;

    @Mixin
    private final Places places = new Places();

    @Mixin
    private final Output output = new Output();

    private final Table table = new Table(
            "An edge under load",
            "connections",
            "form",
            "MB/s",
            "least",
            "greatest",
            "% of passthrough",
            "published %",
            "requests/s",
            "mean ms",
            "p99 ms");
    private final Plot throughput =
            new Plot("Throughput", "connections", "MB/s").logAcross().logUp();
    private final Plot latency =
            new Plot("Mean time for a segment", "connections", "ms").logAcross().logUp();

    @Override
    public Integer call() throws IOException, GeneralSecurityException {
        if (segmentMillis < 1 || seconds < 1 || Collections.min(loads) < 1) {
            throw new IOException("--segment-millis, --seconds and --connections must be at least 1");
        }
        Programs.require("wrk");
        Map<String, byte[]> segments = segments(segmentMillis);
        Map<Contender, Stand> stands = new EnumMap<>(Contender.class);
        try {
            for (Contender form : new TreeSet<>(forms)) {
                Stand stand = new Stand(form, segments, places.tmpfs);
                stands.put(form, stand);
                stand.verify(name(1, 0));
                stand.load(WARM_UP_CONNECTIONS, seconds);
            }
            for (int connections : loads) {
                add(
                        connections,
                        Rounds.interleave(
                                List.copyOf(stands.keySet()),
                                rounds,
                                form -> requireNonNull(stands.get(form)).load(connections, seconds)));
            }
            for (Stand stand : stands.values()) stand.verify(name(0, 1));
        } finally {
            for (Stand stand : stands.values()) stand.close();
        }
        Path folder = output.folder("edge");
        Plot.write(folder.resolve("edge.png"), 2, List.of(throughput, latency));
        table.note("Medians of " + rounds + " loads of " + seconds + " s, on segments of " + segmentMillis + " ms. "
                + Machine.describe() + ".");
        System.out.print(table.write(folder, "edge"));
        return 0;
    }

    /** Returns random bytes of the sizes that the renditions would have, shuffled once. */
    static Map<String, byte[]> segments(int millis) {
        Random random = new Random(2017);
        List<Map.Entry<String, byte[]>> all = new ArrayList<>();
        for (int rendition = 0; rendition < BITS_A_SECOND.size(); rendition++) {
            for (int i = 0; i < SEGMENTS_A_RENDITION; i++) {
                byte[] segment = new byte[Math.toIntExact((long) BITS_A_SECOND.get(rendition) * millis / 8000)];
                random.nextBytes(segment);
                all.add(Map.entry(name(rendition, i), segment));
            }
        }
        Collections.shuffle(all, random);
        Map<String, byte[]> shuffled = new LinkedHashMap<>();
        all.forEach(segment -> shuffled.put(segment.getKey(), segment.getValue()));
        return shuffled;
    }

    static String name(int rendition, int index) {
        return rendition + "-" + index + ".m4s";
    }

    private void add(int connections, Map<Contender, List<Result>> results) {
        List<Result> passed = results.get(Contender.PASSTHROUGH);
        double baseline = passed == null
                ? Double.NaN
                : Sample.of(passed, Result::megabytesPerSecond).median();
        results.forEach((form, runs) -> {
            Sample speed = Sample.of(runs, Result::megabytesPerSecond);
            double meanMillis = Sample.of(runs, Result::meanMillis).median();
            table.row(
                    connections,
                    form.toString(),
                    speed.median(),
                    speed.min(),
                    speed.max(),
                    100 * speed.median() / baseline,
                    form.publishedPercent,
                    Sample.of(runs, Result::requestsPerSecond).median(),
                    meanMillis,
                    Sample.of(runs, Result::p99Millis).median());
            if (speed.median() > 0) throughput.point(form.toString(), connections, speed.median(), Double.NaN);
            if (meanMillis > 0) latency.point(form.toString(), connections, meanMillis, Double.NaN);
        });
    }
}
