package dev.sieve.sim;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.regex.Pattern;

/**
 * Reads the cells of one trace, as spreadsheets write them in any locale. It remembers the file's decimal mark, so
 * that {@code 1,234} is read in the light of earlier rows, or refused. A refusal is an {@link
 * IllegalArgumentException} whose message continues a sentence that starts with the cell.
 */
final class CellParser {
    private static final char UNKNOWN = 0;
    private static final int MAX_CHARS = 64;
    private static final BigDecimal MAX_NANOS = new BigDecimal("9e18");
    private static final double MAX_BYTES = 1e15;
    private static final Pattern PLAIN = Pattern.compile("\\+?(\\d+[.,]?\\d*|[.,]\\d+)([eE][+-]?\\d{1,2})?");
    private static final Pattern GROUPED =
            Pattern.compile("\\+?[1-9]\\d{0,2}([.,'\\u2019\\h])\\d{3}(?:\\1\\d{3})*(?:(?!\\1)[.,]\\d+)?");
    private static final BigDecimal SECONDS_A_DAY = BigDecimal.valueOf(86_400);

    private final boolean semicolons;
    private final DateParser dates;
    private char decimalMark = UNKNOWN;

    /** @param semicolons whether they part the columns, as they do where a comma is the decimal mark */
    CellParser(boolean semicolons, DateParser dates) {
        this.dates = dates;
        this.semicolons = semicolons;
    }

    long nanos(String cell, TraceLayout.Column column) {
        BigDecimal nanos = DateParser.isDate(cell) ? date(cell) : elapsed(cell, column);
        if (nanos.signum() < 0 || nanos.compareTo(MAX_NANOS) > 0) {
            throw new IllegalArgumentException("is out of range; give 0 to 9e9 seconds, or name the column time_ms");
        }
        return nanos.longValue();
    }

    double bytes(String cell, int exponent) {
        double bytes = number(cell, exponent == 0).movePointRight(exponent).doubleValue();
        if (bytes > MAX_BYTES) throw new IllegalArgumentException("is out of range; give 0 to 1e15 bytes");
        if (exponent == 0 && bytes != Math.rint(bytes)) {
            throw new IllegalArgumentException("is not a whole number of bytes; round it, or name the column size_mb");
        }
        return bytes;
    }

    private BigDecimal date(String cell) {
        Instant time = dates.parse(cell);
        return BigDecimal.valueOf(time.getEpochSecond()).movePointRight(9).add(BigDecimal.valueOf(time.getNano()));
    }

    private BigDecimal elapsed(String cell, TraceLayout.Column column) {
        BigDecimal nanos = number(cell, false).movePointRight(column.exponent());
        return column.unit().equals(TraceLayout.DAYS) ? nanos.multiply(SECONDS_A_DAY) : nanos;
    }

    private BigDecimal number(String cell, boolean whole) {
        if (cell.isEmpty()) throw new IllegalArgumentException("is empty; fill it in or remove the row");
        if (cell.startsWith("-")) throw new IllegalArgumentException("is negative; give 0 or more");
        boolean plain = cell.length() <= MAX_CHARS && PLAIN.matcher(cell).matches();
        var grouped = GROUPED.matcher(cell);
        if (cell.length() <= MAX_CHARS && grouped.matches()) {
            char separator = grouped.group(1).charAt(0);
            if (!plain || partsThousands(separator, whole)) {
                if (separator == '.' || separator == ',') learn(separator == '.' ? ',' : '.');
                return decimal(cell.replace(grouped.group(1), ""));
            }
        }
        if (plain) return decimal(cell);
        throw new IllegalArgumentException("is not a number; write rows like 1.5,2048 under the header time,size");
    }

    /** Settles a cell such as 1,234 or 1.234, which has two readings. */
    private boolean partsThousands(char mark, boolean whole) {
        if (decimalMark != UNKNOWN) return mark != decimalMark;
        if (whole) return true;
        if (mark == '.' || semicolons) return false;
        throw new IllegalArgumentException("has a comma that may mark decimals or thousands; use a decimal point");
    }

    private BigDecimal decimal(String cell) {
        if (cell.indexOf('.') >= 0) learn('.');
        if (cell.indexOf(',') >= 0) learn(',');
        return new BigDecimal(cell.replace(',', '.'));
    }

    private void learn(char mark) {
        if (decimalMark != UNKNOWN && decimalMark != mark) {
            throw new IllegalArgumentException("has another decimal mark than the cells before it; use one throughout");
        }
        decimalMark = mark;
    }
}
