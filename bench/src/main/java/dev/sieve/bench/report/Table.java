package dev.sieve.bench.report;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Results in rows, written as JSON, CSV and Markdown. A cell is text or a number; NaN leaves it empty. */
public final class Table {
    private static final MathContext SHOWN_DIGITS = new MathContext(3);

    private final String title;
    private final List<String> columns;
    private final List<List<Object>> rows = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();

    public Table(String title, String... columns) {
        this.title = title;
        this.columns = List.of(columns);
    }

    public Table row(Object... cells) {
        if (cells.length != columns.size()) throw new IllegalArgumentException("the row does not fit " + columns);
        rows.add(List.of(cells));
        return this;
    }

    /** Adds a paragraph under the table. */
    public Table note(String text) {
        notes.add(text);
        return this;
    }

    /** Writes NAME.json, NAME.csv and NAME.md, and returns the Markdown. */
    public String write(Path folder, String name) throws IOException {
        List<Map<String, Object>> objects = new ArrayList<>();
        List<List<?>> lines = new ArrayList<>(List.of(columns));
        for (List<Object> row : rows) {
            Map<String, Object> object = new LinkedHashMap<>();
            for (int i = 0; i < row.size(); i++) {
                if (!isEmpty(row.get(i))) object.put(columns.get(i), row.get(i));
            }
            objects.add(object);
            lines.add(row.stream().map(cell -> isEmpty(cell) ? "" : cell).toList());
        }
        new ObjectMapper()
                .writerWithDefaultPrettyPrinter()
                .writeValue(
                        folder.resolve(name + ".json").toFile(),
                        new TreeMap<>(Map.of("title", title, "notes", notes, "rows", objects)));
        new CsvMapper().writeValue(folder.resolve(name + ".csv").toFile(), lines);
        Files.writeString(folder.resolve(name + ".md"), markdown());
        return markdown();
    }

    public String markdown() {
        StringBuilder text = new StringBuilder("## " + title + "\n\n");
        text.append(line(columns)).append("|---".repeat(columns.size())).append("|\n");
        for (List<Object> row : rows) text.append(line(row));
        for (String note : notes) text.append('\n').append(note).append('\n');
        return text.append('\n').toString();
    }

    /** Returns a number to three significant digits. */
    public static String shown(double value) {
        if (!Double.isFinite(value)) return "";
        return new BigDecimal(value, SHOWN_DIGITS).stripTrailingZeros().toPlainString();
    }

    private static String line(List<?> cells) {
        return cells.stream()
                .map(cell -> cell instanceof Double number ? shown(number) : cell.toString())
                .collect(Collectors.joining(" | ", "| ", " |\n"));
    }

    private static boolean isEmpty(Object cell) {
        return cell instanceof Double number && !Double.isFinite(number);
    }
}
