package dev.sieve.internal.text;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;

/** Text as editors save it. */
public final class TextFiles {
    private TextFiles() {}

    /** Reads up to a limit from any stream. The file streams of some JDKs seek to do that, which fails on a pipe. */
    public static byte[] readUpTo(InputStream in, int limit) throws IOException {
        return new FilterInputStream(in) {}.readNBytes(limit);
    }

    public static byte[] readUpTo(Path file, int limit) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return readUpTo(in, limit);
        }
    }

    /** Says whether text starts with a byte order mark of UTF-16. */
    public static boolean isUtf16(byte[] start) {
        int mark = start.length < 2 ? 0 : ByteBuffer.wrap(start).getChar();
        return mark == 0xfeff || mark == 0xfffe;
    }

    /** Returns UTF-16 for text that starts with its byte order mark, and otherwise UTF-8. */
    public static Charset charsetOf(byte[] start) {
        return isUtf16(start) ? UTF_16 : UTF_8;
    }

    /** Drops the byte order mark, which Java's UTF-8 decoder leaves in the text. */
    public static String withoutMark(String text) {
        return text.startsWith("\ufeff") ? text.substring(1) : text;
    }
}
