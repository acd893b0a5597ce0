package dev.sieve.bench.peers;

import dev.sieve.bench.Texts;
import dev.sieve.bench.process.Target;
import dev.sieve.bench.report.Plot;
import dev.sieve.bench.report.Sample;
import dev.sieve.bench.report.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Merges parts into tables and plots. Each figure comes from the newest part that holds all that it needs. */
final class PeersReport {
    private static final double NO_GOAL = Double.NaN;

    /** How many times as fast as {@code other} a tool should be, into tmpfs and onto a disk. */
    private record Ratio(Workload workload, Tool tool, Tool other, double goal, double diskGoal) {
        Ratio(Workload workload, Tool tool, Tool other, double goal) {
            this(workload, tool, other, goal, NO_GOAL);
        }
    }

    private static final List<Ratio> RATIOS = List.of(
            new Ratio(Workload.LARGE, Tool.SIEVE_SECURE, Tool.SCP, 2.2),
            new Ratio(Workload.LARGE, Tool.SIEVE_SECURE, Tool.RSYNC_DAEMON, 1),
            new Ratio(Workload.LARGE, Tool.SIEVE_MARKED, Tool.SIEVE_SECURE, 0.9),
            new Ratio(Workload.DENSE, Tool.SIEVE_MARKED, Tool.SIEVE_SECURE, 0.75),
            new Ratio(Workload.SMALL, Tool.SIEVE_SECURE, Tool.RSYNC_SSH, 1, 0.8),
            new Ratio(Workload.UNCHANGED, Tool.SIEVE_SECURE, Tool.RSYNC_SSH, 1, 1),
            new Ratio(Workload.ONE, Tool.SIEVE_SECURE, Tool.SCP, 0.6),
            new Ratio(Workload.ONE, Tool.SIEVE_MARKED, Tool.SCP, 0.6),
            new Ratio(Workload.LARGE, Tool.SIEVE_MARKED, Tool.SCP, NO_GOAL),
            new Ratio(Workload.LARGE, Tool.SIEVE_MARKED, Tool.RSYNC_DAEMON, NO_GOAL),
            new Ratio(Workload.LARGE, Tool.SIEVE_MARKED, Tool.TCP, NO_GOAL),
            new Ratio(Workload.LARGE, Tool.SIEVE_SECURE, Tool.TCP, NO_GOAL),
            new Ratio(Workload.LARGE, Tool.SIEVE_MARKED, Tool.RCLONE, NO_GOAL),
            new Ratio(Workload.LARGE, Tool.SIEVE_SECURE, Tool.RCLONE, NO_GOAL),
            new Ratio(Workload.LARGE, Tool.SIEVE_MARKED_NOAES, Tool.SIEVE_SECURE_NOAES, NO_GOAL),
            new Ratio(Workload.LARGE, Tool.SIEVE_MARKED_NOAES, Tool.SCP_CHACHA, NO_GOAL),
            new Ratio(Workload.LARGE, Tool.SIEVE_MARKED, Tool.RSYNC_DAEMON_FSYNC, NO_GOAL),
            new Ratio(Workload.LARGE, Tool.SIEVE_SECURE, Tool.RSYNC_SSH_FSYNC, NO_GOAL),
            new Ratio(Workload.SMALL, Tool.SIEVE_SECURE, Tool.RSYNC_SSH_FSYNC, NO_GOAL));

    private final List<Part> parts;

    /** Takes the parts with the newest first. */
    PeersReport(List<Part> parts) {
        this.parts = parts;
    }

    /** Writes all tables and plots, and returns the tables as Markdown. */
    String write(Path folder) throws IOException {
        Table times = new Table(
                "Whole processes on loopback",
                "work",
                "MB",
                "into",
                "tool",
                "rounds",
                "median s",
                "min s",
                "max s",
                "MB/s",
                "client CPU s/GB",
                "server CPU s/GB",
                "client peak MB",
                "server peak MB",
                "clear %",
                "measured");
        Set<String> notes = new java.util.LinkedHashSet<>();
        for (Target target : Target.values()) {
            List<Plot> plots = new ArrayList<>();
            for (Workload workload : Workload.values()) {
                Map<String, Plot> bySize = new LinkedHashMap<>();
                for (Tool tool : workload.tools()) {
                    newest(workload, target, tool, tool).ifPresent(part -> {
                        addRow(times, part, tool);
                        notes.addAll(part.notes());
                        Sample seconds = part.seconds(tool);
                        bySize.computeIfAbsent(title(part), title -> new Plot(title, "", "seconds"))
                                .range(tool.service().isSieve() ? "Sieve" : "others", tool.toString(), seconds);
                    });
                }
                plots.addAll(bySize.values());
            }
            Plot.write(folder.resolve(target + ".png"), 2, plots);
        }
        notes.forEach(times::note);
        return times.write(folder, "times") + ratios().write(folder, "ratios");
    }

    private static String title(Part part) {
        return Table.shown(megabytes(part)) + " MB, " + part.workload().description + ", into " + part.target();
    }

    private static void addRow(Table table, Part part, Tool tool) {
        Sample seconds = part.seconds(tool);
        double gigabytes = megabytes(part) / 1000;
        List<Copy> all = part.all(tool);
        table.row(
                part.workload().toString(),
                megabytes(part),
                part.target().toString(),
                tool.toString(),
                seconds.count(),
                seconds.median(),
                seconds.min(),
                seconds.max(),
                megabytes(part) / seconds.median(),
                Sample.of(part.timed(tool), Copy::clientCpuSeconds).median() / gigabytes,
                Sample.of(part.timed(tool), Copy::serverCpuSeconds).median() / gigabytes,
                Sample.of(all, Copy::clientMegabytes).max(),
                Sample.of(all, Copy::serverMegabytes).max(),
                tool.service().isSieve()
                        ? 100 * Sample.of(all, Copy::clearBytes).max() / part.bytes()
                        : Double.NaN,
                Instant.parse(part.started())
                        .truncatedTo(java.time.temporal.ChronoUnit.SECONDS)
                        .toString());
    }

    Table ratios() {
        Table table = new Table(
                "How many times as fast",
                "work",
                "MB",
                "into",
                "tool",
                "against",
                "rounds",
                "ratio",
                "worst round",
                "best round",
                "goal",
                "met");
        List<Ratio> ratios = new ArrayList<>(RATIOS);
        for (Workload workload : Workload.values()) {
            ratios.add(new Ratio(workload, Tool.SIEVE_SECURE, Tool.SIEVE_SECURE_BASELINE, NO_GOAL));
            ratios.add(new Ratio(workload, Tool.SIEVE_MARKED, Tool.SIEVE_MARKED_BASELINE, NO_GOAL));
            ratios.add(new Ratio(workload, Tool.SIEVE_GET, Tool.SIEVE_GET_BASELINE, NO_GOAL));
        }
        for (Target target : Target.values()) {
            for (Ratio ratio : ratios) {
                newest(ratio.workload(), target, ratio.tool(), ratio.other())
                        .ifPresent(part -> addRatio(table, part, ratio));
            }
        }
        return table.note("A ratio is the other tool's median time over this tool's, from rounds in which both ran.");
    }

    private static void addRatio(Table table, Part part, Ratio ratio) {
        List<Copy> ours = part.timed(ratio.tool());
        List<Copy> theirs = part.timed(ratio.other());
        Sample rounds = new Sample(IntStream.range(0, ours.size())
                .mapToDouble(
                        round -> theirs.get(round).seconds() / ours.get(round).seconds())
                .toArray());
        double times = part.seconds(ratio.other()).median()
                / part.seconds(ratio.tool()).median();
        double goal = part.target() == Target.TMPFS ? ratio.goal() : ratio.diskGoal();
        String met = times >= goal ? "yes" : "no";
        table.row(
                part.workload().toString(),
                megabytes(part),
                part.target().toString(),
                ratio.tool().toString(),
                ratio.other().toString(),
                rounds.count(),
                times,
                rounds.min(),
                rounds.max(),
                goal,
                Double.isNaN(goal) ? "" : met);
    }

    private Optional<Part> newest(Workload workload, Target target, Tool one, Tool other) {
        return parts.stream()
                .filter(part -> part.workload() == workload && part.target() == target)
                .filter(part -> !part.timed(one).isEmpty() && !part.timed(other).isEmpty())
                .findFirst();
    }

    private static double megabytes(Part part) {
        return (double) part.bytes() / Texts.MEGABYTE;
    }
}
