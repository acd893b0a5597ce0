package dev.sieve.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.Charset;

/** Text as editors save it. */
public final class TextFiles {
    private TextFiles() {}

    /** Returns UTF-16 for text that starts with its byte order mark, and otherwise UTF-8. */
    public static Charset charsetOf(byte[] start) {
        int mark = start.length < 2 ? 0 : ByteBuffer.wrap(start).getChar();
        return mark == 0xfeff || mark == 0xfffe ? java.nio.charset.StandardCharsets.UTF_16 : UTF_8;
    }
}
