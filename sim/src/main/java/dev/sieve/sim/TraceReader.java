package dev.sieve.sim;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import dev.sieve.SieveException;
import dev.sieve.sim.TraceLayout.Column;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Turns the rows of a CSV file into a {@link Trace}, or names the line that prevents it. Used once. */
final class TraceReader {
    private static final int MAX_ROWS = 1_000_000;
    private static final int MAX_COLUMNS = 16_384;
    private static final int MAX_TITLE_LINES = 50;
    private static final int MAX_LINE_CHARS = 1 << 20;

    /** A spreadsheet's day numbers for the years 2000 to 2050, when they are misread as seconds. */
    private static final long FIRST_SERIAL_NANOS = 36_526_000_000_000L;

    private static final long LAST_SERIAL_NANOS = 55_154_000_000_000L;

    /** A comma comes last, because beside any of the others it is a decimal mark. */
    private static final String SEPARATORS = "\t;|,";

    /** Spreadsheets pad cells with no-break spaces, and guard text with an apostrophe or as ="text". */
    private static final Pattern PADDING = Pattern.compile("^(?:[\\h'\"]|=\")++|(?<![\\h'\"])[\\h'\"]++$");

    private final InputText input;
    private final LongStream.Builder nanos = LongStream.builder();
    private final DoubleStream.Builder megabytesBefore = DoubleStream.builder().add(0);
    private int line = 1;
    private int rows;
    private long first;
    private long previous;
    private double bytes;
    private boolean hasFineTimes;

    TraceReader(InputText input) {
        this.input = input;
    }

    Trace read() throws SieveException {
        refuseLongLines();
        int headerLine = headerLine();
        char separator = separator(
                headerLine > 0 ? top().skip(headerLine - 1).findFirst().orElseThrow() : firstRow());
        CellParser cells = new CellParser(separator == ';', new DateParser(input.lines()));
        TraceLayout layout = null;
        RecordGuard text = new RecordGuard(
                input.reader(), () -> input.error(line, "the row is over 1 MiB; check its quotation marks"));
        try (CsvParser csv =
                new CsvFactory().enable(CsvParser.Feature.TRIM_SPACES).createParser(text)) {
            csv.setSchema(CsvSchema.emptySchema().withColumnSeparator(separator));
            while (csv.nextToken() == JsonToken.START_ARRAY) {
                text.startRecord();
                List<String> row = row(csv);
                if (line == headerLine) {
                    layout = TraceLayout.of(row, input, line);
                } else if (line > headerLine && !row.isEmpty() && !isRemark(row.get(0))) {
                    if (layout == null) layout = TraceLayout.headless(row);
                    add(row, layout, cells);
                }
            }
        } catch (SieveException e) {
            throw e;
        } catch (IOException e) {
            throw input.error(line, "the row is not valid CSV; check its quotation marks");
        }
        if (layout == null || previous == first) {
            throw input.error("a trace needs requests at two or more different times; write rows like 1.5,2048");
        }
        if (layout.time().unit().isEmpty()
                && first >= FIRST_SERIAL_NANOS
                && previous < LAST_SERIAL_NANOS
                && hasFineTimes) {
            throw input.error(
                    "its times may be seconds, or dates that a spreadsheet saved as numbers of days; name the column time_s or time_days");
        }
        return new Trace(
                nanos.build().toArray(),
                layout.size() == null ? new double[0] : megabytesBefore.build().toArray());
    }

    private void refuseLongLines() throws SieveException {
        char[] chars = new char[8192];
        int length = 0;
        try (Reader text = input.reader()) {
            for (int count = text.read(chars); count >= 0 && length <= MAX_LINE_CHARS; count = text.read(chars)) {
                for (int i = 0; i < count && length <= MAX_LINE_CHARS; i++)
                    length = chars[i] == '\n' || chars[i] == '\r' ? 0 : length + 1;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (length > MAX_LINE_CHARS) throw input.error("a line is over 1 MiB; give a row for each request");
    }

    private Stream<String> top() {
        return input.lines().limit(MAX_TITLE_LINES + 1);
    }

    /** Returns the number of the first line that names a time column, or 0 if data comes first. */
    private int headerLine() {
        Iterator<String> top = top().iterator();
        for (int number = 1; top.hasNext(); number++) {
            String[] cells = top.next().split("[" + SEPARATORS + "]", MAX_COLUMNS);
            if (Arrays.stream(cells).anyMatch(TraceLayout::namesTime)) return number;
            if (cells[0].matches("[\\d.]+")) break;
        }
        return 0;
    }

    private String firstRow() {
        return top().filter(text -> !text.isBlank() && !isRemark(text))
                .findFirst()
                .orElse("");
    }

    private static char separator(String firstRow) {
        for (int i = 0; i < SEPARATORS.length(); i++) {
            char separator = SEPARATORS.charAt(i);
            if (firstRow.strip().indexOf(separator) >= 0) return separator;
        }
        // One column: under a header, a comma can only be a decimal mark.
        return TraceLayout.namesTime(firstRow) ? '\t' : ',';
    }

    /** A spreadsheet's #N/A or #### stands for a lost value, so it is no remark. */
    private static boolean isRemark(String text) {
        return text.startsWith("sep=") || (text.startsWith("#") && !text.matches("#(#+|N/A|[A-Z/0]+[!?])"));
    }

    /** Reads a row's cells, without the empty ones at its end. */
    private List<String> row(CsvParser csv) throws IOException {
        line = csv.currentLocation().getLineNr();
        List<String> row = new ArrayList<>();
        while (csv.nextToken() == JsonToken.VALUE_STRING) {
            if (row.size() == MAX_COLUMNS)
                throw input.error(line, "over " + MAX_COLUMNS + " cells; keep time and size");
            row.add(PADDING.matcher(csv.getText()).replaceAll(""));
        }
        while (!row.isEmpty() && row.get(row.size() - 1).isEmpty()) row.remove(row.size() - 1);
        return row;
    }

    private void add(List<String> row, TraceLayout layout, CellParser cells) throws SieveException {
        if (rows == MAX_ROWS) throw input.error(line, "over " + MAX_ROWS + " requests; give a part of the trace");
        if (row.size() > layout.columns()) {
            throw input.error(
                    line,
                    "the row has " + row.size() + " cells, not " + layout.columns()
                            + "; name every column in a header, and quote numbers that hold commas");
        }
        long time = time(cell(row, layout.time()), layout.time(), cells);
        if (rows++ == 0) first = time;
        previous = time;
        hasFineTimes |= time % 1_000_000 != 0;
        nanos.add(time - first);
        Column size = layout.size();
        if (size == null) return;
        try {
            bytes += cells.bytes(cell(row, size), size.exponent());
            megabytesBefore.add(bytes / 1e6);
        } catch (IllegalArgumentException e) {
            throw input.error(line, "size " + InputText.quote(cell(row, size)) + " " + e.getMessage());
        }
    }

    private long time(String cell, Column column, CellParser cells) throws SieveException {
        long time;
        try {
            time = cells.nanos(cell, column);
        } catch (IllegalArgumentException e) {
            throw input.error(line, "time " + InputText.quote(cell) + " " + e.getMessage());
        }
        if (time >= previous) return time;
        throw input.error(
                line, "time " + InputText.quote(cell) + " is earlier than the row before; sort the rows by time");
    }

    private static String cell(List<String> row, Column column) {
        return column.index() < row.size() ? row.get(column.index()) : "";
    }
}
