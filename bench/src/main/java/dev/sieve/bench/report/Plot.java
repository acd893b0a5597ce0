package dev.sieve.bench.report;

import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.knowm.xchart.BitmapEncoder;
import org.knowm.xchart.CategoryChart;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.style.AxesChartStyler;
import org.knowm.xchart.style.Styler;
import org.knowm.xchart.style.lines.SeriesLines;
import org.knowm.xchart.style.markers.SeriesMarkers;

/** One labelled panel of lines or bars, with error bars. */
public final class Plot {
    /** From Okabe and Ito's palette, which colour-blind readers can tell apart. */
    private static final Color[] COLOURS = IntStream.of(0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0)
            .mapToObj(Color::new)
            .toArray(Color[]::new);

    private static final int WIDTH = 760;
    private static final int HEIGHT = 460;
    private static final int LEGEND_CHARS_IN_A_ROW = 90;

    private record Point(Object x, double y, double error) {}

    private final String title;
    private final String across;
    private final String up;
    private final Map<String, List<Point>> series = new LinkedHashMap<>();
    private final List<RangeBars.Bar> ranges = new ArrayList<>();

    private boolean logAcross;
    private boolean logUp;

    /** Takes the title, and the labels of the horizontal and the vertical axis. */
    public Plot(String title, String across, String up) {
        this.title = title;
        this.across = across;
        this.up = up;
    }

    /** Makes the horizontal axis of lines logarithmic. */
    public Plot logAcross() {
        logAcross = true;
        return this;
    }

    /** Makes the vertical axis of lines logarithmic. They then take no error bars. */
    public Plot logUp() {
        logUp = true;
        return this;
    }

    /** Adds a point to a line. An error of NaN draws no error bar. */
    public Plot point(String line, double x, double y, double error) {
        return add(line, new Point(x, y, error));
    }

    /** Adds a bar to a group. A plot holds bars or lines, not both. */
    public Plot bar(String kind, String group, double y, double error) {
        return add(kind, new Point(group, y, error));
    }

    /** Adds a horizontal bar that shows a sample's median and extremes. Bars of one kind have one colour. */
    public Plot range(String kind, String label, Sample sample) {
        add(kind, new Point(label, sample.median(), 0));
        ranges.add(new RangeBars.Bar(label, colour(kind), sample));
        return this;
    }

    /** A line named "A (B)" is dashed, in the colour of the line "A". */
    private Color colour(String name) {
        List<String> stems = series.keySet().stream().map(Plot::stem).distinct().toList();
        return COLOURS[stems.indexOf(stem(name)) % COLOURS.length];
    }

    private static String stem(String name) {
        return name.replaceFirst(" \\(.*\\)$", "");
    }

    private Plot add(String name, Point point) {
        series.computeIfAbsent(name, absent -> new ArrayList<>()).add(point);
        return this;
    }

    /** Writes those panels that hold anything as one PNG, in rows of {@code columns}. */
    public static void write(Path file, int columns, List<Plot> panels) throws IOException {
        List<Plot> drawn =
                panels.stream().filter(plot -> !plot.series.isEmpty()).toList();
        if (drawn.isEmpty()) return;
        if (!canDraw()) {
            System.err.println(file.getFileName() + " is left out: Java finds no fonts; install fontconfig and a font");
            return;
        }
        int rows = (drawn.size() + columns - 1) / columns;
        BufferedImage image =
                new BufferedImage(WIDTH * Math.min(columns, drawn.size()), HEIGHT * rows, BufferedImage.TYPE_INT_RGB);
        Graphics2D canvas = image.createGraphics();
        canvas.fillRect(0, 0, image.getWidth(), image.getHeight());
        for (int i = 0; i < drawn.size(); i++) {
            canvas.drawImage(drawn.get(i).draw(), WIDTH * (i % columns), HEIGHT * (i / columns), null);
        }
        canvas.dispose();
        ImageIO.write(image, "png", file.toFile());
    }

    /** Says whether Java finds a font. Without one it fails in several ways, some of them errors. */
    public static boolean canDraw() {
        try {
            return new BufferedImage(1, 1, BufferedImage.TYPE_INT_RGB)
                            .createGraphics()
                            .getFontMetrics()
                            .stringWidth("0")
                    > 0;
        } catch (RuntimeException | InternalError | LinkageError e) {
            return false;
        }
    }

    private BufferedImage draw() {
        if (!ranges.isEmpty()) return RangeBars.draw(title, up, ranges, WIDTH, HEIGHT);
        return points().anyMatch(point -> point.x() instanceof String) ? bars() : lines();
    }

    private BufferedImage lines() {
        XYChart chart = new XYChart(WIDTH, HEIGHT);
        chart.setTitle(title);
        chart.setXAxisTitle(across);
        chart.setYAxisTitle(up);
        style(chart.getStyler());
        chart.getStyler().setErrorBarsColorSeriesColor(true);
        chart.getStyler().setXAxisLogarithmic(logAcross).setYAxisLogarithmic(logUp);
        if (logAcross) chart.getStyler().setXAxisDecimalPattern("#,##0.###");
        series.forEach((name, points) -> {
            XYSeries line = chart.addSeries(
                    name,
                    points.stream().map(Point::x).toList(),
                    points.stream().map(Point::y).toList(),
                    logUp
                            ? null
                            : points.stream()
                                    .map(point -> orZero(point.error()))
                                    .toList());
            boolean solid = name.equals(stem(name));
            line.setMarker(solid ? SeriesMarkers.CIRCLE : SeriesMarkers.DIAMOND).setMarkerColor(colour(name));
            line.setLineStyle(solid ? SeriesLines.SOLID : SeriesLines.DASH_DASH).setLineColor(colour(name));
        });
        return BitmapEncoder.getBufferedImage(chart);
    }

    private BufferedImage bars() {
        CategoryChart chart = new CategoryChart(WIDTH, HEIGHT);
        chart.setTitle(title);
        chart.setXAxisTitle(across);
        chart.setYAxisTitle(up);
        style(chart.getStyler());
        chart.getStyler().setPlotGridVerticalLinesVisible(false);
        List<Object> groups = points().map(Point::x).distinct().toList();
        if (groups.toString().length() > 80) chart.getStyler().setXAxisLabelRotation(30);
        series.forEach((name, points) -> {
            List<Point> all = groups.stream()
                    .map(group -> points.stream()
                            .filter(point -> point.x().equals(group))
                            .findFirst()
                            .orElse(new Point(group, 0, 0)))
                    .toList();
            chart.addSeries(
                    name,
                    groups,
                    all.stream().map(Point::y).toList(),
                    all.stream().map(point -> orZero(point.error())).toList());
        });
        return BitmapEncoder.getBufferedImage(chart);
    }

    private void style(AxesChartStyler style) {
        if (!logUp && points().allMatch(point -> point.y() >= orZero(point.error()))) style.setYAxisMin(0.0);
        style.setYAxisDecimalPattern("#,##0.###");
        style.setLocale(Locale.ROOT);
        style.setSeriesColors(COLOURS);
        style.setChartBackgroundColor(Color.WHITE);
        style.setPlotGridLinesColor(new Color(0xdddddd));
        style.setLegendVisible(!series.keySet().equals(Set.of(up)));

        boolean fits = series.keySet().toString().length() + 4 * series.size() <= LEGEND_CHARS_IN_A_ROW;
        style.setLegendPosition(fits ? Styler.LegendPosition.OutsideS : Styler.LegendPosition.OutsideE);
        style.setLegendLayout(fits ? Styler.LegendLayout.Horizontal : Styler.LegendLayout.Vertical);
        style.setLegendBorderColor(Color.WHITE);
        style.setLegendFont(new Font(Font.SANS_SERIF, Font.PLAIN, 12));
        style.setChartPadding(14);
    }

    private Stream<Point> points() {
        return series.values().stream().flatMap(List::stream);
    }

    private static double orZero(double error) {
        return Double.isFinite(error) ? error : 0;
    }
}
