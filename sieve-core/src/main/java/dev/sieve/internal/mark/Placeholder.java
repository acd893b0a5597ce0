package dev.sieve.internal.mark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;

import java.nio.charset.Charset;
import java.util.regex.Pattern;

/** What a view shows in place of a secret: {@link #WORD}, with the punctuation that the document's format needs. */
public final class Placeholder {
    public static final String WORD = "[secret]";

    /** The quotes, brackets and delimiters that may stand around the word. */
    public static final String PUNCTUATION = "\"',;:|\t\r\n {}[]<>/!?=-";

    /** A longer one, as for thousands of secret columns in a row, is cut down to the word. */
    public static final int MAX_BYTES = 64 * 1024;

    private static final Pattern FORM = Pattern.compile("(?:</[^<> \t\r\n]++>|secret\\d*+|["
            + PUNCTUATION.replace("[", "\\[").replace("]", "\\]") + "])*+");

    private Placeholder() {}

    /** Says whether these bytes hold the word, and beside it only punctuation and XML's end tags. */
    public static boolean isValid(byte[] bytes) {
        Charset charset = ISO_8859_1;
        if (bytes.length >= 2 && bytes[0] == 0) charset = UTF_16BE;
        else if (bytes.length >= 2 && bytes[1] == 0) charset = UTF_16LE;
        String text = new String(bytes, charset);
        return text.contains(WORD) && FORM.matcher(text).matches();
    }
}
