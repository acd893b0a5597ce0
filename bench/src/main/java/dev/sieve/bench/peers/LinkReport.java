package dev.sieve.bench.peers;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sieve.bench.Texts;
import dev.sieve.bench.report.Plot;
import dev.sieve.bench.report.Sample;
import dev.sieve.bench.report.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Merges the points that have been measured into a table, and a plot of rate against delay. */
final class LinkReport {
    /** The copies across one link. */
    record Point(LinkShape link, Part part) {
        /** Replaces an earlier measurement of the same link. */
        void write(Path folder) throws IOException {
            new ObjectMapper()
                    .writerWithDefaultPrettyPrinter()
                    .writeValue(folder.resolve(link + ".json").toFile(), this);
        }
    }

    private LinkReport() {}

    /** Returns the table as Markdown. */
    static String write(Path parts, Path folder) throws IOException {
        Table table = new Table(
                "Whole processes across a long link",
                "RTT ms",
                "Mbit/s",
                "loss %",
                "MB",
                "tool",
                "rounds",
                "median s",
                "min s",
                "max s",
                "MB/s",
                "times scp",
                "client peak MB",
                "server peak MB");
        Map<String, Plot> plots = new LinkedHashMap<>();
        List<Point> points = read(parts);
        for (Point point : points) {
            LinkShape link = point.link();
            Part part = point.part();
            Plot plot = plots.computeIfAbsent(
                    link.megabits() + " Mbit/s, " + Table.shown(link.lossPercent()) + "% loss",
                    title -> new Plot(title, "round trip, ms", "MB/s"));
            double megabytes = (double) part.bytes() / Texts.MEGABYTE;
            double scp = part.timed(Tool.SCP).isEmpty()
                    ? Double.NaN
                    : part.seconds(Tool.SCP).median();
            for (Tool tool : Tool.values()) {
                if (part.timed(tool).isEmpty()) continue;
                Sample seconds = part.seconds(tool);
                table.row(
                        link.roundTripMillis(),
                        link.megabits(),
                        link.lossPercent(),
                        megabytes,
                        tool.toString(),
                        seconds.count(),
                        seconds.median(),
                        seconds.min(),
                        seconds.max(),
                        megabytes / seconds.median(),
                        scp / seconds.median(),
                        Sample.of(part.all(tool), Copy::clientMegabytes).max(),
                        Sample.of(part.all(tool), Copy::serverMegabytes).max());
                plot.point(tool.toString(), link.roundTripMillis(), megabytes / seconds.median(), Double.NaN);
            }
        }
        points.stream()
                .flatMap(point -> point.part().notes().stream())
                .distinct()
                .forEach(table::note);
        Plot.write(folder.resolve("link.png"), 2, List.copyOf(plots.values()));
        return table.write(folder, "link");
    }

    private static List<Point> read(Path parts) throws IOException {
        List<Point> points = new ArrayList<>();
        try (Stream<Path> files = Files.list(parts)) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(".json")).toList()) {
                points.add(new ObjectMapper().readValue(file.toFile(), Point.class));
            }
        }
        points.sort(Comparator.comparing(
                Point::link,
                Comparator.comparingDouble(LinkShape::lossPercent)
                        .thenComparingInt(link -> -link.megabits())
                        .thenComparingInt(LinkShape::roundTripMillis)));
        return points;
    }
}
