package dev.sieve.internal.mark;

import dev.sieve.internal.mark.Chunk.Runs;
import io.netty.buffer.ByteBuf;
import java.util.Arrays;
import java.util.List;

/**
 * A chunk and a little of what follows it, as a {@link Syntax} reads them: with one byte for each code unit, and with
 * the author's tags blanked out. Positions count units from the chunk's start.
 */
final class TextWindow {
    /** The longest token that is kept in one piece. */
    static final int TOKEN_UNITS = 1024;

    static final int AHEAD_UNITS = TOKEN_UNITS + 2 * Tag.MAX_LENGTH;

    /** Stands for a byte order mark and for the units of a tag, which are no part of the format. */
    static final byte BLANK = 1;

    private static final byte OTHER_LETTER = 'x';
    private static final byte LEAD_BYTE = (byte) 0xc2;
    private static final byte CONTINUATION_BYTE = (byte) 0x80;

    final Encoding encoding;

    byte[] text = new byte[0];
    int limit;

    /** The first secret range that ends after the position last sought. */
    int secretStart;

    int secretEnd;

    private final List<String> tags;
    private char[] wide = new char[0];
    private int[] bounds = new int[16];
    private int boundCount;
    private int range;

    /** How much of the next chunk is the rest of a tag, or a byte order mark. */
    private int blanksAhead;

    TextWindow(Encoding encoding, List<String> tags, int markUnits) {
        this.encoding = encoding;
        this.tags = tags;
        blanksAhead = markUnits;
    }

    int unitsOf(int bytes) {
        return encoding == Encoding.NARROW ? bytes : (bytes + 1) >> 1;
    }

    /** Takes the secret ranges of a chunk alone, for a reader that does not look at the text. */
    void loadRanges(Chunk chunk) {
        boundCount = 0;
        range = 0;
        limit = 0;
        addRanges(chunk.runs(), unitsOf(chunk.length()));
    }

    void load(Chunk chunk, Iterable<Chunk> following) {
        int body = unitsOf(chunk.length());
        int most = body + AHEAD_UNITS;
        if (text.length < most) {
            text = new byte[most];
            if (encoding != Encoding.NARROW) wide = new char[most];
        }
        loadRanges(chunk);
        addText(chunk.content(), body);
        for (Chunk next : following) {
            if (next.holeBytes() > 0 || limit == most) break;
            int units = Math.min(unitsOf(next.length()), most - limit);
            addRanges(next.runs(), units);
            addText(next.content(), units);
        }
        blankTags(body);
        keepCharactersWhole();
    }

    /** Moves on to the range that a position lies in or before. Positions must not fall. */
    void seek(int at) {
        while (range < boundCount && bounds[range + 1] <= at) range += 2;
        secretStart = range < boundCount ? bounds[range] : Integer.MAX_VALUE;
        secretEnd = range < boundCount ? bounds[range + 1] : Integer.MAX_VALUE;
    }

    /** Returns the byte at a position, or 0 past the end. */
    int peek(int at) {
        return at < limit ? text[at] & 0xff : 0;
    }

    /** Returns the unit at a position as the document has it. */
    char unit(int at) {
        return encoding == Encoding.NARROW ? (char) (text[at] & 0xff) : wide[at];
    }

    /** Returns the first units before a position, without the blanks. */
    String opening(int before) {
        StringBuilder opening = new StringBuilder();
        for (int at = 0; at < Math.min(before, Math.min(limit, TOKEN_UNITS)); at++) {
            if (text[at] != BLANK) opening.append(unit(at));
        }
        return opening.toString();
    }

    /** Says whether these ASCII characters stand at a position, in either case. */
    boolean has(int at, String ascii) {
        for (int i = 0; i < ascii.length(); i++) {
            if (CodeUnits.lowerCase(peek(at + i)) != CodeUnits.lowerCase(ascii.charAt(i))) return false;
        }
        return true;
    }

    private void addRanges(Runs runs, int units) {
        for (int run = runs.isSecret(0) ? 0 : 1; run < runs.count(); run += 2) {
            int start = encoding == Encoding.NARROW ? runs.start(run) : runs.start(run) >> 1;
            if (start >= units) return;
            if (boundCount == bounds.length) bounds = Arrays.copyOf(bounds, 2 * boundCount);
            if (boundCount == 0 || bounds[boundCount - 1] < limit + start) {
                bounds[boundCount] = limit + start;
                boundCount += 2;
            }
            bounds[boundCount - 1] = limit + Math.min(units, unitsOf(runs.end(run)));
        }
    }

    private void addText(ByteBuf content, int units) {
        if (encoding == Encoding.NARROW) {
            content.getBytes(0, text, limit, units);
        } else {
            CodeUnits source = new CodeUnits(content, content.capacity(), encoding);
            for (int i = 0; i < units; i++) {
                char unit = (char) source.unitAt(2 * i);
                wide[limit + i] = unit;
                text[limit + i] = narrow(unit);
            }
        }
        limit += units;
    }

    private static byte narrow(char unit) {
        if (unit < 0x80) return (byte) unit;
        return Character.isHighSurrogate(unit)
                ? LEAD_BYTE
                : Character.isLowSurrogate(unit) ? CONTINUATION_BYTE : OTHER_LETTER;
    }

    private void blankTags(int body) {
        Arrays.fill(text, 0, Math.min(limit, blanksAhead), BLANK);
        int blankedTo = blanksAhead;
        for (String tag : tags) {
            int first = CodeUnits.lowerCase(tag.charAt(0));
            for (int i = 0; i < boundCount; i += 2) {
                for (int at = bounds[i], last = bounds[i + 1] - tag.length(); at <= last; at++) {
                    if (CodeUnits.lowerCase(text[at]) != first || !has(at, tag)) continue;
                    Arrays.fill(text, at, at + tag.length(), BLANK);
                    if (at < body) blankedTo = Math.max(blankedTo, at + tag.length());
                }
            }
        }
        blanksAhead = Math.max(0, blankedTo - body);
    }

    /** A secret that starts inside a character takes all of it, or the view would not decode. */
    private void keepCharactersWhole() {
        for (int i = 0; i < boundCount; i += 2) {
            int lead = bounds[i];
            while (lead > 0 && lead > bounds[i] - 3 && (text[lead] & 0xc0) == 0x80) lead--;
            if ((text[lead] & 0xc0) == 0xc0) bounds[i] = lead;
        }
    }
}
