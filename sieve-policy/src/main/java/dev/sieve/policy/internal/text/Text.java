package dev.sieve.policy.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.Arrays;

/**
 * A stretch of bytes, read as UTF-8 where they are that and as Windows-1252 where they are not. Outside the stretch
 * every byte reads as 0, so a matcher needs no bounds of its own.
 */
public final class Text {
    private static final int LENGTH_BITS = 3;
    private static final String WINDOWS_1252 = windows1252();

    public final byte[] bytes;
    public final int from;
    public final int to;

    public Text(byte[] bytes, int from, int to) {
        this.bytes = bytes;
        this.from = from;
        this.to = to;
    }

    public static Text of(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return new Text(bytes, 0, bytes.length);
    }

    /** Returns as much of this stretch as lies between two indexes, which stay valid. */
    public Text part(int start, int end) {
        return new Text(bytes, Math.max(from, start), Math.min(to, end));
    }

    /** Returns a stretch in an array of its own, for keeping. */
    public Text copy(int start, int end) {
        return new Text(Arrays.copyOfRange(bytes, start, end), 0, end - start);
    }

    public boolean isSameAs(Text other) {
        return Arrays.equals(bytes, from, to, other.bytes, other.from, other.to);
    }

    public int at(int index) {
        return index >= from && index < to ? bytes[index] & 0xff : 0;
    }

    public boolean is(int index, int classes) {
        return Ascii.is(at(index), classes);
    }

    /** Returns the first index from {@code at} on whose byte is in none of the classes. */
    public int skip(int at, int classes) {
        return skip(at, classes, Integer.MAX_VALUE);
    }

    public int skip(int at, int classes, int most) {
        int stop = at + Math.min(most, to - at);
        while (at < stop && Ascii.is(bytes[at], classes)) at++;
        return at;
    }

    /** As {@link #skip} for digits, without a branch for each. */
    public int skipDigits(int at) {
        if (at > to - Long.BYTES) return skip(at, Ascii.DIGIT);
        long others = Swar.notDigits(Swar.load(bytes, at));
        return others != 0 ? at + Swar.first(others) : skip(at + Long.BYTES, Ascii.DIGIT);
    }

    /** Returns the start of the run that ends before {@code end}. */
    public int skipBack(int end, int classes, int most) {
        int stop = end - Math.min(most, end - from);
        while (end > stop && Ascii.is(bytes[end - 1], classes)) end--;
        return end;
    }

    /** Says whether these lower-case characters stand here, in either case. */
    public boolean has(int at, String ascii) {
        for (int i = 0; i < ascii.length(); i++) {
            if (Ascii.lower(at(at + i)) != ascii.charAt(i)) return false;
        }
        return true;
    }

    /** Returns where the characters next stand, as in {@link #has}, or else the end. The first is not a letter. */
    public int find(int at, String ascii) {
        for (at = find(at, ascii.charAt(0)); at < to && !has(at, ascii); ) at = find(at + 1, ascii.charAt(0));
        return at;
    }

    public int find(int at, char ascii) {
        for (int stop = to - Long.BYTES + 1; at < stop; at += Long.BYTES) {
            long found = Swar.equalTo(Swar.load(bytes, at), ascii);
            if (found != 0) return at + Swar.first(found);
        }
        while (at < to && bytes[at] != ascii) at++;
        return Math.min(at, to);
    }

    public int lineStart(int at) {
        while (at > from && !Ascii.is(bytes[at - 1], Ascii.NEWLINE)) at--;
        return at;
    }

    public int lineEnd(int at) {
        for (int stop = to - Long.BYTES + 1; at < stop; at += Long.BYTES) {
            long word = Swar.load(bytes, at);
            long found = Swar.equalTo(word, '\n') | Swar.equalTo(word, '\r');
            if (found != 0) return at + Swar.first(found);
        }
        while (at < to && !Ascii.is(bytes[at], Ascii.NEWLINE)) at++;
        return Math.min(at, to);
    }

    /** Returns the index after the LF, CR or CRLF that stands here. */
    public int afterNewline(int at) {
        return Math.min(to, at(at) == '\r' && at(at + 1) == '\n' ? at + 2 : at + 1);
    }

    /** Returns the index after a byte order mark at the start, if there is one. */
    public int afterMark() {
        return at(from) == 0xef && at(from + 1) == 0xbb && at(from + 2) == 0xbf ? from + 3 : from;
    }

    /** Returns the character that starts here, packed for {@link #codePoint} and {@link #length}. */
    public int decode(int at) {
        int lead = at(at);
        if (lead < 0x80) return pack(lead, 1);
        int length = lead < 0xc2 || lead > 0xf4 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
        int value = length == 1 ? -1 : sequence(at, length);
        if (value < 0x80 || value > Character.MAX_CODE_POINT) return pack(WINDOWS_1252.charAt(lead - 0x80), 1);
        // UTF-16 is transcoded unit by unit, so a pair arrives as two sequences.
        boolean highSurrogate = length == 3 && Character.isHighSurrogate((char) value) && at(at + 3) == 0xed;
        int low = highSurrogate ? sequence(at + 3, 3) : -1;
        if (Character.isLowSurrogate((char) low)) return pack(Character.toCodePoint((char) value, (char) low), 6);
        return pack(value, length);
    }

    public static int codePoint(int decoded) {
        return decoded >>> LENGTH_BITS;
    }

    public static int length(int decoded) {
        return decoded & ((1 << LENGTH_BITS) - 1);
    }

    public String string(int start, int end) {
        StringBuilder out = new StringBuilder(end - start);
        for (int at = start; at < end; ) {
            int decoded = decode(at);
            out.appendCodePoint(codePoint(decoded));
            at += length(decoded);
        }
        return out.toString();
    }

    /** Writes a UTF-16 unit in one to three bytes, and returns the index after them. */
    public static int encode(char unit, byte[] into, int at) {
        if (unit >= 0x800) {
            into[at++] = (byte) (0xe0 | (unit >> 12));
            into[at++] = (byte) (0x80 | ((unit >> 6) & 0x3f));
        } else if (unit >= 0x80) into[at++] = (byte) (0xc0 | (unit >> 6));
        into[at] = (byte) (unit < 0x80 ? unit : 0x80 | (unit & 0x3f));
        return at + 1;
    }

    private int sequence(int at, int length) {
        int value = at(at) & (0xff >> (length + 1));
        for (int i = 1; i < length; i++) {
            if ((at(at + i) & 0xc0) != 0x80) return -1;
            value = (value << 6) | (at(at + i) & 0x3f);
        }
        return value;
    }

    private static int pack(int codePoint, int length) {
        return (codePoint << LENGTH_BITS) | length;
    }

    private static String windows1252() {
        byte[] upperHalf = new byte[0x80];
        for (int i = 0; i < upperHalf.length; i++) upperHalf[i] = (byte) (0x80 + i);
        return new String(upperHalf, Charset.forName("windows-1252"));
    }
}
