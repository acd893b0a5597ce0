package dev.sieve.sim;

import dev.sieve.SieveException;
import dev.sieve.batch.BatchRule;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.text.Printable;
import dev.sieve.internal.text.Remedy;
import java.awt.Color;
import java.awt.Font;
import java.awt.font.FontRenderContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.knowm.xchart.BitmapEncoder;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.style.Styler;
import org.knowm.xchart.style.XYStyler;
import org.knowm.xchart.style.lines.SeriesLines;
import org.knowm.xchart.style.markers.SeriesMarkers;

/** Draws mean turnaround against arrival rate. */
final class Plot {
    /** From Okabe and Ito's palette, which colour-blind readers can tell apart. */
    private static final int[] COLOURS = {0xd55e00, 0x0072b2, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9};

    private Plot() {}

    static void write(List<Result> results, Path file) throws SieveException {
        if (System.getProperty("java.awt.headless") == null) System.setProperty("java.awt.headless", "true");
        requireFonts();
        try {
            Files.write(file, BitmapEncoder.getBitmapBytes(chart(results), BitmapEncoder.BitmapFormat.PNG));
        } catch (IOException e) {
            throw new SieveException(
                    SieveException.Kind.USAGE,
                    Printable.of("cannot write " + file + ": " + Causes.of(e)) + "; choose another place for the plot",
                    e);
        }
    }

    /** Without fonts or their native library, the JDK fails in several ways, some of them errors. */
    private static void requireFonts() throws SieveException {
        try {
            var unused = new Font(Font.SANS_SERIF, Font.PLAIN, 12)
                    .getStringBounds("0", new FontRenderContext(null, true, true));
        } catch (RuntimeException | InternalError | LinkageError e) {
            throw new SieveException(
                    SieveException.Kind.OTHER,
                    "cannot draw the plot: Java finds no fonts; install fontconfig and a font such as DejaVu, "
                            + Remedy.WRITE_CSV,
                    e);
        }
    }

    private static XYChart chart(List<Result> results) {
        XYChart chart = new XYChart(900, 540);
        chart.setXAxisTitle("arrivals per second");
        chart.setYAxisTitle("mean turnaround (s)");
        style(chart.getStyler(), results);
        List<BatchRule> rules = results.stream().map(Result::rule).distinct().toList();
        for (BatchRule rule : rules) {
            Color colour = colour(rule, rules);
            addSeries(chart, results, rule, true, colour);
            addSeries(chart, results, rule, false, colour);
        }
        return chart;
    }

    /** The first rule of each kind has the same colour in every plot. */
    private static Color colour(BatchRule rule, List<BatchRule> rules) {
        List<BatchRule.Kind> kinds = List.of(BatchRule.Kind.values());
        int nth = rules.stream()
                .filter(other -> other.kind() == rule.kind())
                .toList()
                .indexOf(rule);
        return new Color(COLOURS[(kinds.indexOf(rule.kind()) + nth * kinds.size()) % COLOURS.length]);
    }

    private static void style(XYStyler style, List<Result> results) {
        var means = results.stream().mapToDouble(Plot::turnaround).summaryStatistics();
        style.setYAxisLogarithmic(means.getMin() > 0 && means.getMax() > 30 * means.getMin());
        if (!style.isYAxisLogarithmic()) style.setYAxisMin(0.0);
        style.setYAxisDecimalPattern("#,##0.######");
        style.setLocale(Locale.ROOT);
        style.setChartBackgroundColor(Color.WHITE);
        style.setPlotGridLinesColor(new Color(0xdddddd));
        style.setLegendPosition(Styler.LegendPosition.OutsideS);
        style.setLegendLayout(Styler.LegendLayout.Horizontal);
        style.setLegendBorderColor(Color.WHITE);
        style.setLegendFont(new Font(Font.SANS_SERIF, Font.PLAIN, 13));
        style.setChartPadding(16);
    }

    /** Unstable points are crosses without a line, because their height depends on the length of the run. */
    private static void addSeries(XYChart chart, List<Result> results, BatchRule rule, boolean stable, Color colour) {
        List<Result> points = results.stream()
                .filter(result -> result.rule().equals(rule) && result.stable() == stable)
                .sorted(Comparator.comparingDouble(Result::rate))
                .toList();
        if (points.isEmpty()) return;
        XYSeries series = chart.addSeries(
                stable ? rule.toString() : rule + ", unstable",
                points.stream().mapToDouble(Result::rate).toArray(),
                points.stream().mapToDouble(Plot::turnaround).toArray());
        series.setLineColor(colour);
        series.setLineStyle(stable ? SeriesLines.SOLID : SeriesLines.NONE);
        series.setMarkerColor(colour);
        series.setMarker(stable ? SeriesMarkers.CIRCLE : SeriesMarkers.CROSS);
    }

    private static double turnaround(Result result) {
        return result.get(Measure.TURNAROUND).mean();
    }
}
