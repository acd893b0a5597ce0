package dev.sieve.sim;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.function.Function;

/** Lays a report out for a terminal, in ASCII so that it survives any locale. */
final class TextTable {
    private final List<Result> results;
    private final List<StringBuilder> lines = new ArrayList<>();

    private TextTable(List<Result> results) {
        this.results = results;
        for (int i = 0; i <= results.size(); i++) lines.add(new StringBuilder());
    }

    static String of(Report report) {
        TextTable table = new TextTable(report.results());
        table.right("rate/s", result -> Numbers.plain(Numbers.rounded(result.rate(), 6)));
        table.left("rule", result -> result.rule().toString());
        table.mean("turnaround", Measure.TURNAROUND);
        table.right("+-95%", result -> figure(result.get(Measure.TURNAROUND).ci95(), 2));
        table.right("formula", result -> figure(result.exact(Measure.TURNAROUND), 4));
        table.right(
                "thesis",
                result -> Thesis.published(report.experiment(), result)
                        .map(row -> Numbers.plain(row.turnaround()))
                        .orElse(""));
        table.mean("p50", Measure.TURNAROUND_P50);
        table.mean("p95", Measure.TURNAROUND_P95);
        table.mean("p99", Measure.TURNAROUND_P99);
        table.mean("delay", Measure.QUEUE_DELAY);
        table.mean("queue", Measure.QUEUE_LENGTH);
        table.right(
                "busy",
                result -> String.format(
                        Locale.ROOT,
                        "%.0f%%",
                        100 * result.get(Measure.UTILISATION).mean()));
        table.right(
                "batch",
                result ->
                        figure(OptionalDouble.of(result.get(Measure.BATCH_SIZE).mean()), 3));
        table.left("", result -> result.stable() ? "" : "unstable");

        StringBuilder text = new StringBuilder();
        for (StringBuilder line : table.lines)
            text.append(line.toString().stripTrailing()).append('\n');
        return text.toString();
    }

    private void mean(String heading, Measure measure) {
        right(heading, result -> figure(OptionalDouble.of(result.get(measure).mean()), 4));
    }

    private void left(String heading, Function<Result, String> cell) {
        column(heading, cell, "-");
    }

    private void right(String heading, Function<Result, String> cell) {
        column(heading, cell, "");
    }

    /** Appends a column, unless it would be empty. */
    private void column(String heading, Function<Result, String> cell, String alignment) {
        List<String> cells = new ArrayList<>(results.stream().map(cell).toList());
        if (cells.stream().allMatch(String::isEmpty)) return;
        cells.add(0, heading);
        int width = cells.stream().mapToInt(String::length).max().orElseThrow();
        String format = "%" + alignment + width + "s  ";
        for (int i = 0; i < cells.size(); i++) lines.get(i).append(String.format(format, cells.get(i)));
    }

    /** Shows so many significant digits, zeros included, since times span microseconds to hours. */
    private static String figure(OptionalDouble value, int digits) {
        if (value.isEmpty()) return "";
        if (value.getAsDouble() == 0) return "0";
        BigDecimal rounded = BigDecimal.valueOf(value.getAsDouble()).round(new MathContext(digits));
        return rounded.setScale(rounded.scale() + digits - rounded.precision()).toPlainString();
    }
}
