package dev.sieve.internal.text;

import java.util.Locale;

/** Makes users' text safe to print or log. */
public final class Printable {
    private Printable() {}

    /** Escapes whatever could end a line, drive a terminal or reorder the text around it. */
    public static String of(String text) {
        StringBuilder out = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); ) {
            int c = text.codePointAt(i);
            i += Character.charCount(c);
            if (c == '\n') out.append("\\n");
            else if (c == '\r') out.append("\\r");
            else if (c == '\t') out.append("\\t");
            else if (c < 0x20 || c == 0x7f || RawText.isRawByte(c)) out.append(hex("\\x%02x", c & 0xff));
            else if (isDisruptive(c)) out.append(hex("\\u%04x", c));
            else out.appendCodePoint(c);
        }
        return out.toString();
    }

    private static boolean isDisruptive(int c) {
        boolean separatorOrBidi = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
        return separatorOrBidi || Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE;
    }

    private static String hex(String format, int value) {
        return String.format(Locale.ROOT, format, value);
    }
}
