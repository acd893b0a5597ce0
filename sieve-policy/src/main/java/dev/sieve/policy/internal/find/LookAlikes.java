package dev.sieve.policy.internal.find;

import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Text;
import java.text.Normalizer;

/** Gives the ASCII character that another character stands for. */
final class LookAlikes {
    /** Letters and signs that people type between groups of digits, and the ASCII for each. */
    private static final String SEPARATORS = "ーｰ一ㅡᅳـ年月년월。｡٫⁄∕∶꞉";

    private static final String THEIR_ASCII = "----------...//::";
    private static final String HAN_DIGITS = "〇一二三四五六七八九零";
    private static final char INVISIBLE = 1;

    /** Filled on demand. A race only does the same work twice. */
    private static final char[] PLAIN = new char[Character.MAX_VALUE + 1];

    private LookAlikes() {}

    /** Returns what a character stands for wherever it is: ASCII, {@link Escapes#NOTHING}, or itself. */
    static int plain(int c) {
        if (c < 0x80) return c;
        if (c >= PLAIN.length) return lookUp(c);
        if (PLAIN[c] == 0) PLAIN[c] = (char) Math.max(INVISIBLE, lookUp(c));
        return PLAIN[c] == INVISIBLE ? Escapes.NOTHING : PLAIN[c];
    }

    /** Also reads the characters that stand for ASCII only inside a number. Elsewhere they may be part of a keyword. */
    static int at(Text text, int at, int c, int length) {
        int plain = plain(c);
        if (plain != c) return plain;
        int separator = SEPARATORS.indexOf(c);
        int hanDigit = HAN_DIGITS.indexOf(c);
        if (separator < 0 && hanDigit < 0 && Character.isLetter(c)) return c;
        int before = before(text, text.is(at - 1, Ascii.BLANK) ? at - 1 : at);
        int after = plain(Text.codePoint(text.decode(text.skip(at + length, Ascii.BLANK, 1))));
        if (hanDigit >= 0 && (HAN_DIGITS.indexOf(before) >= 0 || HAN_DIGITS.indexOf(after) >= 0))
            return '0' + hanDigit % 10;
        boolean doubled = separator >= 0 && (before == c || after == c);
        if (!doubled && !isDigit(before) && !isDigit(after)) return c;
        if (separator >= 0) return THEIR_ASCII.charAt(separator);
        if (isMark(c)) return Escapes.NOTHING;
        return hanDigit < 0 && mayBeInNumber(before, c) && mayBeInNumber(after, c) ? '-' : c;
    }

    /** Returns the character before an index, without the accents or the keycap on it. */
    private static int before(Text text, int end) {
        for (int marks = 0; ; marks++) {
            int start = end - 1;
            while (end - start < 4 && (text.at(start) & 0xc0) == 0x80) start--;
            int c = plain(Text.codePoint(text.decode(start)));
            if (marks == 2 || (c != Escapes.NOTHING && !isMark(c))) return c;
            end = start;
        }
    }

    private static boolean isDigit(int c) {
        return c < 0x80 ? Ascii.is(c, Ascii.DIGIT) : HAN_DIGITS.indexOf(c) >= 0;
    }

    private static boolean mayBeInNumber(int c, int separator) {
        return isDigit(c) || c == separator || c == '(' || c == ')' || (c < 0x80 && Ascii.is(c, Ascii.ALNUM));
    }

    private static boolean isMark(int c) {
        int type = Character.getType(c);
        return type == Character.NON_SPACING_MARK || type == Character.ENCLOSING_MARK;
    }

    @SuppressWarnings("CharacterGetNumericValue") // Only this method knows the values of circled digits.
    private static int lookUp(int c) {
        int type = Character.getType(c);
        int value = Character.getNumericValue(c);
        if ((type == Character.DECIMAL_DIGIT_NUMBER || type == Character.OTHER_NUMBER) && value >= 0 && value <= 9)
            return '0' + value;
        // Variation selectors and Hangul fillers cannot be seen either.
        if (type == Character.FORMAT || (c >= 0xfe00 && c <= 0xfe0f) || c == 0x3164 || c == 0xffa0)
            return Escapes.NOTHING;
        if (Character.isSpaceChar(c)) return ' ';
        if (type == Character.DASH_PUNCTUATION || c == '−') return '-';
        String compatible = Normalizer.normalize(Character.toString(c), Normalizer.Form.NFKC);
        return compatible.length() == 1 && compatible.charAt(0) < 0x80 ? compatible.charAt(0) : c;
    }
}
