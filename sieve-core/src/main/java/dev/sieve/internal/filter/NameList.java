package dev.sieve.internal.filter;

import dev.sieve.SieveException;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.text.RawText;
import dev.sieve.internal.text.Remedy;
import dev.sieve.internal.text.TextFiles;
import io.netty.util.AsciiString;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.util.AbstractList;
import java.util.List;
import java.util.RandomAccess;
import java.util.stream.IntStream;

/**
 * Reads a {@code --files-from} list as editors and shells save it: at most 1,000,000 names in 32 MiB. It keeps the
 * file's bytes and decodes a name when asked for it, since a million strings take several times the room.
 */
public final class NameList extends AbstractList<String> implements RandomAccess {
    private static final int MAX_NAMES = 1_000_000;
    private static final int MAX_MIB = 32;
    private static final AsciiString UTF_8_MARK = new AsciiString("\u00ef\u00bb\u00bf");

    /** A few one-letter names between NULs look the same as UTF-16. */
    private static final int SHORTEST_WIDE_CHARS = 8;

    /** Units of UTF-16, or else bytes. The separators are the same in both. */
    private final CharSequence text;

    private final boolean nulSeparated;
    private final int[] starts;

    private NameList(CharSequence text, boolean nulSeparated) throws SieveException {
        this.text = text;
        this.nulSeparated = nulSeparated;
        IntStream.Builder found = IntStream.builder();
        for (int start = 0, end, count = 0; start < text.length(); start = end + 1) {
            end = endOf(start);
            if (end == start || (!nulSeparated && isRemark(decode(start, end)))) continue;
            if (count++ == MAX_NAMES) throw unusable("holds more than 1,000,000 names; split it");
            found.add(start);
        }
        starts = found.build().toArray();
    }

    /**
     * Returns the names in order, without a leading {@code ./}. Spaces are part of a name. Does not close the stream.
     *
     * @param nulSeparated such a list comes from a program, so {@code #} and {@code ;} start names there, not comments
     */
    public static List<String> read(InputStream in, boolean nulSeparated) throws SieveException {
        CharSequence text = units(readAll(in));
        checkSeparators(text, nulSeparated);
        return new NameList(text, nulSeparated);
    }

    /** As {@link List#copyOf}, but one of these cannot change, and so stays as small as it is. */
    public static List<String> copyOf(List<String> names) {
        return names instanceof NameList ? names : List.copyOf(names);
    }

    @Override
    public String get(int index) {
        return withoutDot(decode(starts[index], endOf(starts[index])));
    }

    @Override
    public int size() {
        return starts.length;
    }

    private int endOf(int start) {
        for (int at = start; at < text.length(); at++) {
            char c = text.charAt(at);
            if (nulSeparated ? c == '\0' : c == '\r' || c == '\n') return at;
        }
        return text.length();
    }

    private String decode(int start, int end) {
        return text instanceof AsciiString bytes
                ? RawText.decode(bytes.toByteArray(start, end))
                : text.subSequence(start, end).toString();
    }

    private static boolean isRemark(String line) {
        return line.startsWith("#") || line.startsWith(";") || line.isBlank();
    }

    private static byte[] readAll(InputStream in) throws SieveException {
        byte[] bytes;
        try {
            bytes = TextFiles.readUpTo(in, (MAX_MIB << 20) + 1);
        } catch (IOException e) {
            throw unusable("cannot be read: " + Causes.of(e) + "; " + Remedy.CHECK_NAME_LIST);
        }
        if (bytes.length > MAX_MIB << 20) throw unusable("is larger than " + MAX_MIB + " MiB; split it");
        return bytes;
    }

    /** Returns a view of what follows the byte order mark. */
    private static CharSequence units(byte[] bytes) throws SieveException {
        if (!TextFiles.isUtf16(bytes)) {
            AsciiString text = new AsciiString(bytes, false);
            return text.startsWith(UTF_8_MARK) ? text.subSequence(UTF_8_MARK.length(), bytes.length, false) : text;
        }
        CharBuffer text = ByteBuffer.wrap(bytes)
                .order(bytes[0] == (byte) 0xfe ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN)
                .position(Character.BYTES)
                .asCharBuffer();
        if (bytes.length % 2 != 0 || text.codePoints().anyMatch(c -> Character.getType(c) == Character.SURROGATE))
            throw unusable("is damaged UTF-16; save it as UTF-8");
        return text;
    }

    private static void checkSeparators(CharSequence text, boolean nulSeparated) throws SieveException {
        if (!contains(text, "\0")) {
            if (nulSeparated && has(text, text.length() - 1, "\n"))
                throw unusable("has lines and no NUL bytes; " + Remedy.SEPARATE_BY_LINES);
            return;
        }
        // In UTF-16 a newline has a NUL beside it. With --from0 it takes one on each side to rule out a real name.
        boolean wide = nulSeparated
                ? contains(text, "\0\n\0") || (has(text, text.length() - 2, "\0\n") && isEveryOtherNul(text))
                : contains(text, "\n\0")
                        || contains(text, "\0\n")
                        || (text.length() >= SHORTEST_WIDE_CHARS && isEveryOtherNul(text));
        if (wide) throw unusable("looks like UTF-16 without a byte order mark; save it as UTF-8");
        if (!nulSeparated) throw unusable("holds NUL bytes; " + Remedy.SEPARATE_BY_NUL + " if they separate the names");
    }

    private static boolean contains(CharSequence text, String part) {
        for (int at = 0; at < text.length(); at++) {
            if (has(text, at, part)) return true;
        }
        return false;
    }

    private static boolean has(CharSequence text, int at, String part) {
        if (at < 0 || at + part.length() > text.length()) return false;
        for (int i = 0; i < part.length(); i++) {
            if (text.charAt(at + i) != part.charAt(i)) return false;
        }
        return true;
    }

    private static boolean isEveryOtherNul(CharSequence text) {
        for (int i = text.charAt(0) == '\0' ? 0 : 1; i < text.length(); i += 2) {
            if (text.charAt(i) != '\0') return false;
        }
        return true;
    }

    private static String withoutDot(String name) {
        int start = 0;
        while (name.startsWith("./", start)) {
            start++;
            while (name.startsWith("/", start)) start++;
        }
        return start == name.length() ? "." : name.substring(start);
    }

    private static SieveException unusable(String why) {
        return new SieveException(SieveException.Kind.USAGE, "the list of files " + why);
    }
}
