package dev.sieve.policy.internal.find;

import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Text;
import java.util.List;
import java.util.Set;

/** Reads the ways in which JSON, XML, HTML, URLs, terminals and typesetters write a character as something else. */
final class Escapes {
    /** Stands for a character that cannot be seen, and is left out. */
    static final int NOTHING = 0;

    static final int ESC = 0x1b;

    private static final int LENGTH_BITS = 5;
    private static final int MAX_ENTITY_BYTES = 24;
    private static final String SHORT_ESCAPES = "\"'\\/bfnrt.@-_:=";
    private static final String THEIR_MEANINGS = "\"'\\/ \f\n\r\t.@-_:=";
    private static final Set<String> ACCENTS =
            Set.of("acute", "grave", "uml", "circ", "tilde", "cedil", "ring", "slash", "caron");
    private static final List<String> ENTITIES = List.of(
            "amp lt gt quot apos nbsp thinsp commat period colon sol equals plus lpar rpar lowbar hyphen ndash mdash rsquo szlig shy zwj zwnj"
                    .split(" ", -1));
    private static final String THEIR_CHARACTERS = "&<>\"'  @.:/=+()_---'ß\0\0\0";

    private Escapes() {}

    /** Returns the escape that starts here, packed for {@link #meaning} and {@link #length}, or 0 if none does. */
    static int at(Text text, int at) {
        int first = text.at(at);
        if (first == '%') {
            int value = number(text, at + 1, at + 3, 16);
            // Negative, because this is a byte of UTF-8 and not a character.
            return value < 0 ? 0 : pack(value < 0x80 ? value : -value, 3);
        }
        if (first == '\\') return backslash(text, at);
        if (first == '&') return entity(text, at);
        if (first == ESC) return colour(text, at);
        if (first < 0x80) return 0;
        int decoded = text.decode(at);
        int plain = LookAlikes.at(text, at, Text.codePoint(decoded), Text.length(decoded));
        return plain == Text.codePoint(decoded) ? 0 : pack(plain, Text.length(decoded));
    }

    /** Returns a code point, {@link #NOTHING}, or a byte negated. */
    static int meaning(int escape) {
        return escape >> LENGTH_BITS;
    }

    static int length(int escape) {
        return escape & ((1 << LENGTH_BITS) - 1);
    }

    private static int backslash(Text text, int at) {
        int kind = text.at(at + 1);
        int length = kind == 'u' ? 6 : 4;
        int value = kind == 'u' || kind == 'x' ? number(text, at + 2, at + length, 16) : -1;
        if (value >= 0) return pack(kind == 'x' && value >= 0x80 ? -value : LookAlikes.plain(value), length);
        // So git, strace and PostgreSQL write control characters and the bytes of UTF-8.
        int octal = kind >= '0' && kind <= '3' ? number(text, at + 1, at + 4, 8) : -1;
        if (octal >= 0) return pack(octal < 0x80 ? octal : -octal, 4);
        int index = SHORT_ESCAPES.indexOf(kind);
        return index < 0 ? 0 : pack(THEIR_MEANINGS.charAt(index), 2);
    }

    /** A terminal's colours stand between a name and its value in many a log. */
    private static int colour(Text text, int at) {
        // With this, tput ends a colour.
        if (text.has(at + 1, "(b")) return pack(NOTHING, 3);
        if (text.at(at + 1) != '[') return 0;
        int end = at + 2;
        while (end - at < MAX_ENTITY_BYTES && (text.is(end, Ascii.DIGIT) || text.at(end) == ';')) end++;
        return text.is(end, Ascii.LETTER) ? pack(NOTHING, end + 1 - at) : 0;
    }

    private static int entity(Text text, int at) {
        boolean numeric = text.at(at + 1) == '#';
        int start = numeric ? at + 2 : at + 1;
        int end = text.skip(start, Ascii.ALNUM, MAX_ENTITY_BYTES);
        if (end == start || text.at(end) != ';') return 0;
        int value;
        if (numeric) value = text.has(start, "x") ? number(text, start + 1, end, 16) : number(text, start, end, 10);
        else {
            String name = text.string(start, end);
            int index = ENTITIES.indexOf(name);
            value = index >= 0
                    ? THEIR_CHARACTERS.charAt(index)
                    : ACCENTS.contains(name.substring(1)) ? name.charAt(0) : -1;
        }
        return value < 0 ? 0 : pack(LookAlikes.plain(value), end + 1 - at);
    }

    private static int number(Text text, int start, int end, int radix) {
        int value = 0;
        for (int at = start; at < end; at++) {
            int digit = Character.digit(text.at(at), radix);
            if (digit < 0) return -1;
            value = value * radix + digit;
            if (value > Character.MAX_CODE_POINT) return -1;
        }
        return value;
    }

    private static int pack(int meaning, int length) {
        return (meaning << LENGTH_BITS) | length;
    }
}
