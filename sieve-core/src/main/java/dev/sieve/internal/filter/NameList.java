package dev.sieve.internal.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sieve.SieveException;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.text.EncodedText;
import dev.sieve.internal.text.RawText;
import dev.sieve.internal.text.Remedy;
import dev.sieve.internal.text.TextFiles;
import io.netty.util.AsciiString;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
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
    private static final String OR_UTF_16 = ", or save it as UTF-8 if it is UTF-16 without a byte order mark";

    /** The bytes of a list in UTF-8, so that names which are not UTF-8 survive. Any other list is decoded. */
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
            // A line feed is a whole name, or ends the only name, when lines are taken for NUL-separated names.
            if (nulSeparated && text.charAt(end - 1) == '\n' && (end - start == 1 || end - start == text.length()))
                throw unusable("has lines; " + Remedy.SEPARATE_BY_LINES + OR_UTF_16);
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
        if (!nulSeparated && text.chars().anyMatch(c -> c == '\0'))
            throw unusable("holds NUL bytes; " + Remedy.SEPARATE_BY_NUL + " if they separate the names" + OR_UTF_16);
        return new NameList(text, nulSeparated);
    }

    /** Reads lines as {@link #read} does, but as they stand: a leading {@code ./} is part of a pattern. */
    public static List<String> readPatterns(InputStream in) throws SieveException {
        NameList lines = (NameList) read(in, false);
        return IntStream.of(lines.starts)
                .mapToObj(start -> lines.decode(start, lines.endOf(start)))
                .toList();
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

    private static CharSequence units(byte[] bytes) throws SieveException {
        EncodedText text = new EncodedText(bytes);
        if (text.charset().equals(UTF_8))
            return new AsciiString(bytes, text.start(), bytes.length - text.start(), false);
        try {
            return text.decodeStrictly();
        } catch (CharacterCodingException e) {
            throw unusable("is damaged " + text.charset() + "; save it as UTF-8");
        }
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
