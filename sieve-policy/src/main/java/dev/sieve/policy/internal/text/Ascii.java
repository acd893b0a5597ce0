package dev.sieve.policy.internal.text;

import java.util.Arrays;

/** Classes of bytes, as bits that combine with {@code |}. */
public final class Ascii {
    public static final int DIGIT = 1;
    public static final int UPPER = 1 << 1;
    public static final int LOWER = 1 << 2;
    public static final int HEX = 1 << 3;
    /** A space or a tab. */
    public static final int BLANK = 1 << 4;

    public static final int NEWLINE = 1 << 5;
    /** Part of a character that is not ASCII. */
    public static final int HIGH = 1 << 6;

    public static final int QUOTE = 1 << 7;
    public static final int DOT = 1 << 8;
    public static final int COLON = 1 << 9;
    /** A hyphen or an underscore. */
    public static final int DASH = 1 << 10;
    /** A plus or a slash, as in base64. */
    public static final int PLUS_SLASH = 1 << 11;
    /** What else may stand before the @ of an address. */
    public static final int MAILBOX = 1 << 12;

    public static final int LETTER = UPPER | LOWER;
    public static final int ALNUM = LETTER | DIGIT;
    public static final int SPACE = BLANK | NEWLINE;

    private static final short[] CLASSES = new short[256];

    static {
        define(DIGIT | HEX, "0123456789");
        define(UPPER, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
        define(LOWER, "abcdefghijklmnopqrstuvwxyz");
        define(HEX, "abcdefABCDEF");
        define(BLANK, " \t");
        define(NEWLINE, "\r\n");
        define(QUOTE, "\"'`");
        define(DOT, ".");
        define(COLON, ":");
        define(DASH, "-_");
        define(PLUS_SLASH, "+/");
        define(MAILBOX, "!#$%&'*+/=?^`{|}~");
        Arrays.fill(CLASSES, 0x80, 0x100, (short) HIGH);
    }

    private Ascii() {}

    public static boolean is(int b, int classes) {
        return (CLASSES[b & 0xff] & classes) != 0;
    }

    public static int lower(int b) {
        return b >= 'A' && b <= 'Z' ? b | 0x20 : b;
    }

    private static void define(int classes, String members) {
        for (int i = 0; i < members.length(); i++) CLASSES[members.charAt(i)] |= (short) classes;
    }
}
