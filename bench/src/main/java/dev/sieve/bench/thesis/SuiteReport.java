package dev.sieve.bench.thesis;

import dev.sieve.bench.report.Machine;
import dev.sieve.bench.report.Plot;
import dev.sieve.bench.report.Sample;
import dev.sieve.bench.report.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.results.RunResult;

/** The table and the plots of one suite. */
final class SuiteReport {
    private final Suite suite;
    private final Profile profile;
    private final List<Plot> plots = new ArrayList<>();
    private final Table table;

    SuiteReport(Suite suite, Profile profile) {
        this.suite = suite;
        this.profile = profile;
        table = new Table(
                suite.title,
                "setting",
                "files",
                "N",
                "M",
                "split",
                "extra ms/MB",
                "time",
                "rounds",
                "sieve ms",
                "sieve ci95",
                "secure-only ms",
                "secure-only ci95",
                "improvement %",
                "improvement ci95",
                "published %");
    }

    void add(Setting setting, RunResult result) {
        List<Point> points = suite.points(profile);
        table.note(setting.describe(points.get(0).arm()) + ": negotiated " + Transfers.cipherSuite(result) + ".");
        for (Timing timing : Timing.values()) {
            for (Point point : points) addRow(setting, point, timing, improvement(result, point, timing));
        }
        for (String panel : points.stream().map(Point::panel).distinct().toList()) {
            addPlots(
                    setting,
                    result,
                    points.stream().filter(point -> point.panel().equals(panel)).toList());
        }
    }

    private void addRow(Setting setting, Point point, Timing timing, Improvement measured) {
        Arm arm = point.arm();
        table.row(
                setting.describe(arm),
                arm.filesLabel(),
                arm.secureChannels(),
                arm.plainChannels(),
                arm.split().name(),
                point.extraMillis(),
                timing.toString(),
                measured.sieve().count(),
                measured.sieve().mean(),
                measured.sieve().ci95(),
                measured.secureOnly().mean(),
                measured.secureOnly().ci95(),
                measured.percent(),
                measured.percentCi95(),
                Published.improvement(suite, setting, timing, point));
    }

    private void addPlots(Setting setting, RunResult result, List<Point> points) {
        Point first = points.get(0);
        String title = suite.title + (first.panel().isEmpty() ? "" : ", " + first.panel()) + ": "
                + setting.describe(first.arm());
        Plot gains = new Plot(title, suite.across, "improvement in " + suite.timing + " time (%)");
        Plot times = new Plot(title, suite.across, "mean " + suite.timing + " time (ms)");
        for (Point point : points) {
            Improvement measured = improvement(result, point, suite.timing);
            Sample sieve = measured.sieve();
            Sample secureOnly = measured.secureOnly();
            gains.point(point.line(), point.x(), measured.percent(), measured.percentCi95());
            times.point(point.line(), point.x(), sieve.mean(), sieve.ci95());
            times.point(point.line() + " (secure-only)", point.x(), secureOnly.mean(), secureOnly.ci95());
            double published = Published.improvement(suite, setting, suite.timing, point);
            if (!Double.isNaN(published)) gains.point(point.line() + " (published)", point.x(), published, 0);
        }
        plots.addAll(List.of(gains, times));
    }

    private static Improvement improvement(RunResult result, Point point, Timing timing) {
        return Improvement.of(
                Transfers.millis(result, point.arm(), timing, point.extraMillis()),
                Transfers.millis(result, point.arm().baseline(), timing, point.extraMillis()));
    }

    /** Returns the table as Markdown. */
    String write(Path folder) throws IOException {
        table.note("Published by Lim (2011): " + Published.finding(suite) + ".");
        table.note("Means, and half the width of their 95% intervals. Profile " + profile + ", on " + Machine.describe()
                + ".");
        Plot.write(folder.resolve(suite + ".png"), 2, plots);
        return table.write(folder, suite.toString());
    }
}
