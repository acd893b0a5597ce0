package dev.sieve.internal.filter;

import static java.nio.charset.StandardCharsets.UTF_16;

import dev.sieve.SieveException;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.text.RawText;
import dev.sieve.internal.text.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;

/** Reads a {@code --files-from} list as editors and shells save it: at most 1,000,000 names in 32 MiB. */
public final class NameList {
    private static final int MAX_NAMES = 1_000_000;
    private static final int MAX_MIB = 32;

    /** A few one-letter names between NULs look the same as UTF-16. */
    private static final int SHORTEST_WIDE_CHARS = 8;

    private NameList() {}

    /**
     * Returns the names in order, without a leading {@code ./}. Spaces are part of a name. Does not close the stream.
     *
     * @param nulSeparated such a list comes from a program, so {@code #} and {@code ;} start names there, not comments
     */
    public static List<String> read(InputStream in, boolean nulSeparated) throws SieveException {
        String text = decode(readAll(in));
        checkSeparators(text, nulSeparated);
        String separators = nulSeparated ? "\0" : "\r\n";
        List<String> names = new ArrayList<>();
        for (int start = 0, end; start < text.length(); start = end + 1) {
            end = start;
            while (end < text.length() && separators.indexOf(text.charAt(end)) < 0) end++;
            boolean comment = !nulSeparated && (text.charAt(start) == '#' || text.charAt(start) == ';');
            boolean blank = !nulSeparated && text.substring(start, end).isBlank();
            if (end == start || comment || blank) continue;
            if (names.size() == MAX_NAMES) throw unusable("holds more than 1,000,000 names; split it");
            names.add(withoutDot(text.substring(start, end)));
        }
        return names;
    }

    private static byte[] readAll(InputStream in) throws SieveException {
        byte[] bytes;
        try {
            bytes = TextFiles.readUpTo(in, (MAX_MIB << 20) + 1);
        } catch (IOException e) {
            throw unusable("cannot be read: " + Causes.of(e) + "; check --files-from");
        }
        if (bytes.length > MAX_MIB << 20) throw unusable("is larger than " + MAX_MIB + " MiB; split it");
        return bytes;
    }

    private static String decode(byte[] bytes) throws SieveException {
        if (!TextFiles.isUtf16(bytes)) return TextFiles.withoutMark(RawText.decode(bytes));
        try {
            return UTF_16.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            throw unusable("is damaged UTF-16; save it as UTF-8");
        }
    }

    private static void checkSeparators(String text, boolean nulSeparated) throws SieveException {
        if (text.indexOf('\0') < 0) {
            if (nulSeparated && text.endsWith("\n")) throw unusable("has lines and no NUL bytes; leave out --from0");
            return;
        }
        // In UTF-16 a newline has a NUL beside it. With --from0 it takes one on each side to rule out a real name.
        boolean wide = nulSeparated
                ? text.contains("\0\n\0") || (text.endsWith("\0\n") && isEveryOtherNul(text))
                : text.contains("\n\0")
                        || text.contains("\0\n")
                        || (text.length() >= SHORTEST_WIDE_CHARS && isEveryOtherNul(text));
        if (wide) throw unusable("looks like UTF-16 without a byte order mark; save it as UTF-8");
        if (!nulSeparated) throw unusable("holds NUL bytes; add --from0 if they separate the names");
    }

    private static boolean isEveryOtherNul(String text) {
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
