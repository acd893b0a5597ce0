package dev.sieve.policy.internal.format;

import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Limits;
import dev.sieve.policy.internal.text.Swar;
import dev.sieve.policy.internal.text.Text;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads one row of a table after RFC 4180, with any delimiter, any line end and spaces around quotes. */
public final class Row {
    private static final int PADDING = Ascii.BLANK | Ascii.QUOTE | Ascii.DASH;

    private final Text text;
    private final char delimiter;

    private int[] ends = new int[32];
    private int fields;
    private int start;
    private boolean spansLines;
    private @Nullable String fault;

    Row(Text text, char delimiter) {
        this.text = text;
        this.delimiter = delimiter;
    }

    /** Reads the row that starts here. Unless it has a {@link #fault()}, {@link #next()} is where the next one does. */
    public void read(int at) {
        byte[] bytes = text.bytes;
        int limit = Math.min(text.to, at + Limits.LINE_BYTES);
        start = at;
        fields = 0;
        spansLines = false;
        fault = null;
        at = readPlainFields(bytes, at, limit);
        while (true) {
            if (at < limit && (bytes[at] == '"' || bytes[at] == ' ')) at = afterQuotes(at, limit);
            at = fieldEnd(bytes, at, limit);
            addField(at);
            if (at == limit || bytes[at] != delimiter) break;
            at++;
        }
        if (at - start == Limits.LINE_BYTES)
            fault = "a row is longer than " + Limits.inWords(Limits.LINE_BYTES) + ", or a quote is not closed";
    }

    public @Nullable String fault() {
        return fault;
    }

    public int fields() {
        return fields;
    }

    int start(int field) {
        return field == 0 ? start : ends[field - 1] + 1;
    }

    int end(int field) {
        return ends[field];
    }

    int end() {
        return ends[fields - 1];
    }

    public int next() {
        return text.afterNewline(end());
    }

    boolean spansLines() {
        return spansLines;
    }

    boolean isBlank() {
        return fields == 1 && text.skip(start, Ascii.BLANK) >= end();
    }

    /** Says whether the row shows nothing, like an empty line of a spreadsheet. */
    boolean isEmpty() {
        for (int at = start; at < end(); at++) {
            if (text.bytes[at] != delimiter && !text.is(at, Ascii.BLANK | Ascii.QUOTE)) return false;
        }
        return true;
    }

    boolean hasDigit() {
        for (int at = start, end = end(); at < end; at++) {
            if (Ascii.is(text.bytes[at], Ascii.DIGIT)) return true;
        }
        return false;
    }

    /** Packs a field's first and last bytes, without their case and any padding. An empty field gives 0. */
    int outline(int field) {
        int from = start(field);
        int to = end(field);
        if (field == 0) from = text.part(from, to).afterMark();
        while (from < to && Ascii.is(text.bytes[from], PADDING)) from++;
        while (from < to && Ascii.is(text.bytes[to - 1], PADDING)) to--;
        return from == to ? 0 : ((text.bytes[from] & 0x5f) << 7) | (text.bytes[to - 1] & 0x5f);
    }

    /** Counts the fields whose first byte has a 1 in the table. */
    int countOpening(byte[] table) {
        int count = table[text.at(start(fields - 1))];
        for (int field = 0, at = start; field < fields - 1; at = ends[field++] + 1)
            count += table[text.bytes[at] & 0xff];
        return count;
    }

    /** Returns a table for {@link #countOpening} of the bytes with which a field that has one of these outlines can open. */
    static byte[] openings(BitSet outlines) {
        byte[] table = new byte[256];
        for (int b = 0; b < table.length; b++) {
            int first = (b & 0x5f) << 7;
            boolean fits = !outlines.get(first, first + (1 << 7)).isEmpty();
            table[b] = (byte) (fits || Ascii.is(b, PADDING | Ascii.HIGH) ? 1 : 0);
        }
        return table;
    }

    public String value(int field) {
        String value = text.string(start(field), end(field)).strip();
        boolean quoted = value.length() >= 2 && value.startsWith("\"") && value.endsWith("\"");
        return quoted ? value.substring(1, value.length() - 1).replace("\"\"", "\"") : value;
    }

    public List<String> values() {
        return IntStream.range(0, fields).mapToObj(this::value).toList();
    }

    /** Takes the fields before the first quote or line end in one sweep, and returns where the next one starts. */
    private int readPlainFields(byte[] bytes, int at, int limit) {
        for (; at <= limit - Long.SIZE; at += Long.SIZE) {
            for (long found = candidates(bytes, at); found != 0; found &= found - 1) {
                int index = at + Long.numberOfTrailingZeros(found);
                if (bytes[index] == delimiter) addField(index);
                else if (bytes[index] == '"' || Ascii.is(bytes[index], Ascii.NEWLINE)) return start(fields);
            }
        }
        return start(fields);
    }

    /** Returns a bit for each of 64 bytes, set for every delimiter, quote and line end, and for few others. */
    private long candidates(byte[] bytes, int at) {
        long found = 0;
        for (int lane = 0; lane < Long.SIZE; lane += Long.BYTES) {
            long word = Swar.load(bytes, at + lane);
            found |= Swar.gather(Swar.quoteOrControlOr(word, delimiter)) << lane;
        }
        return found;
    }

    private void addField(int end) {
        if (fields == ends.length) ends = Arrays.copyOf(ends, 2 * fields);
        ends[fields++] = end;
    }

    private int afterQuotes(int at, int limit) {
        while (at < limit && text.bytes[at] == ' ') at++;
        if (at == limit || text.bytes[at] != '"') return at;
        Text rest = text.part(at, limit);
        int close = rest.find(at + 1, '"');
        while (rest.at(close + 1) == '"') close = rest.find(close + 2, '"');
        if (close == limit) {
            fault = "a quote is not closed";
            return limit;
        }
        spansLines |= text.part(at, close).lineEnd(at) < close;
        int end = close + 1;
        while (rest.at(end) == ' ') end++;
        if (end < limit && rest.at(end) != delimiter && !rest.is(end, Ascii.NEWLINE))
            fault = "text follows a closing quote";
        return end;
    }

    private int fieldEnd(byte[] bytes, int at, int limit) {
        for (int stop = limit - Long.BYTES + 1; at < stop; at += Long.BYTES) {
            long word = Swar.load(bytes, at);
            long found = Swar.anyOf(word, delimiter, '\n', '\r');
            if (found != 0) return at + Swar.first(found);
        }
        while (at < limit && bytes[at] != delimiter && !Ascii.is(bytes[at], Ascii.NEWLINE)) at++;
        return at;
    }
}
