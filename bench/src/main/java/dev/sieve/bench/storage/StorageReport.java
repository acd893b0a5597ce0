package dev.sieve.bench.storage;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sieve.bench.report.Plot;
import dev.sieve.bench.report.Sample;
import dev.sieve.bench.report.Table;
import dev.sieve.bench.storage.Probe.Timing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the readings of each size in a file, so that large sizes can be measured in runs of their own. */
final class StorageReport {
    record Reading(@Nullable Timing cold, Timing warm, double peakMegabytes) {}

    record Part(int megabytes, Map<Method, List<Reading>> readings) {}

    /** Tables 4.5 and 4.6 of the thesis, at the sizes below: MB/s decrypted, and peak MB as Python traced them. */
    private record Published(Method method, List<Double> speed, List<Double> memory) {}

    private static final List<Integer> PUBLISHED_MEGABYTES = List.of(16, 256, 1024, 4096);
    private static final List<Published> PUBLISHED = List.of(
            new Published(Method.WHOLE, List.of(359.0, 268.0, 248.0, 65.6), List.of(48.0, 768.0, 3072.0, 12_288.0)),
            new Published(Method.DISK_256K, List.of(137.0, 407.0, 294.0, 277.0), List.of(0.766, 0.766, 0.766, 0.766)),
            new Published(Method.MONGO_256K, List.of(120.0, 294.0, 291.0, 276.0), List.of(32.1, 32.6, 32.6, 32.7)));

    private final Path folder;
    private final Path parts;

    StorageReport(Path folder) throws IOException {
        this.folder = folder;
        parts = Files.createDirectories(folder.resolve("parts"));
    }

    void save(int megabytes, Map<Method, List<Reading>> readings) throws IOException {
        new ObjectMapper().writeValue(parts.resolve(megabytes + ".json").toFile(), new Part(megabytes, readings));
    }

    /** Reports all the sizes that were ever saved here, and returns the Markdown. */
    String write(String note) throws IOException {
        Table table = new Table(
                "Reading an encrypted file",
                "MB",
                "method",
                "rounds",
                "warm MB/s",
                "cold MB/s",
                "warm first byte ms",
                "cold first byte ms",
                "warm chunk ms",
                "peak MB");
        Plot warm = new Plot("Throughput, warm", "file, MB", "MB/s").logAcross();
        Plot cold = new Plot("Throughput, cold", "file, MB", "MB/s").logAcross();
        Plot wait = new Plot("Time to first byte, warm", "file, MB", "ms")
                .logAcross()
                .logUp();
        Plot memory = new Plot("Peak memory", "file, MB", "MB").logAcross().logUp();
        for (Part part : readAll()) {
            part.readings().forEach((method, readings) -> {
                double warmSpeed = median(readings, Reading::warm, Timing::megabytesPerSecond);
                double coldSpeed = median(readings, Reading::cold, Timing::megabytesPerSecond);
                double firstByte = median(readings, Reading::warm, Timing::firstByteMillis);
                double peak = Sample.of(readings, Reading::peakMegabytes).max();
                String name = method.toString();
                table.row(
                        part.megabytes(),
                        name,
                        readings.size(),
                        warmSpeed,
                        coldSpeed,
                        firstByte,
                        median(readings, Reading::cold, Timing::firstByteMillis),
                        median(readings, Reading::warm, Timing::chunkMillis),
                        peak);
                warm.point(name, part.megabytes(), warmSpeed, Double.NaN);
                if (!Double.isNaN(coldSpeed)) cold.point(name, part.megabytes(), coldSpeed, Double.NaN);
                wait.point(name, part.megabytes(), firstByte, Double.NaN);
                memory.point(name, part.megabytes(), peak, Double.NaN);
            });
        }
        for (Published each : PUBLISHED) {
            for (int i = 0; i < PUBLISHED_MEGABYTES.size(); i++) {
                String name = each.method() + " (published)";
                warm.point(name, PUBLISHED_MEGABYTES.get(i), each.speed().get(i), Double.NaN);
                memory.point(name, PUBLISHED_MEGABYTES.get(i), each.memory().get(i), Double.NaN);
            }
        }
        Plot.write(folder.resolve("storage.png"), 2, List.of(warm, cold, wait, memory));
        return table.note("Medians, with every byte checked. " + note).write(folder, "storage");
    }

    private List<Part> readAll() throws IOException {
        List<Part> all = new ArrayList<>();
        try (Stream<Path> files = Files.list(parts)) {
            for (Path file : files.toList()) all.add(new ObjectMapper().readValue(file.toFile(), Part.class));
        }
        all.sort(Comparator.comparingInt(Part::megabytes));
        return all;
    }

    private static double median(
            List<Reading> readings, Function<Reading, @Nullable Timing> state, ToDoubleFunction<Timing> figure) {
        List<Timing> timings = new ArrayList<>();
        for (Reading reading : readings) {
            Timing timing = state.apply(reading);
            if (timing != null) timings.add(timing);
        }
        return timings.isEmpty() ? Double.NaN : Sample.of(timings, figure).median();
    }
}
