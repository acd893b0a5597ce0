package dev.sieve.policy.internal.format;

import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Limits;
import dev.sieve.policy.internal.text.Swar;
import dev.sieve.policy.internal.text.Text;
import java.util.HexFormat;

/** Finds where the tokens of RFC 8259 end. */
final class JsonTokens {
    static final int MALFORMED = -1;

    private static final String ESCAPES = "\"\\/bfnrt";
    private static final String THEIR_MEANINGS = "\"\\/\b\f\n\r\t";

    private JsonTokens() {}

    /** Returns the index of the next quote, backslash or control byte, or else {@code limit}. */
    private static int plainEnd(byte[] bytes, int at, int limit) {
        for (int stop = limit - Long.BYTES + 1; at < stop; at += Long.BYTES) {
            long found = notPlain(Swar.load(bytes, at));
            if (found != 0) return at + Swar.first(found);
        }
        while (at < limit && bytes[at] != '"' && bytes[at] != '\\' && (bytes[at] & 0xff) >= ' ') at++;
        return at;
    }

    /** As {@link #plainEnd}, but stops at a dot too, and anywhere near {@code limit}. */
    static int plainKeyEnd(byte[] bytes, int at, int limit) {
        for (int stop = limit - Long.BYTES + 1; at < stop; at += Long.BYTES) {
            long word = Swar.load(bytes, at);
            long found = notPlain(word) | Swar.equalTo(word, '.');
            if (found != 0) return at + Swar.first(found);
        }
        return at;
    }

    private static long notPlain(long word) {
        return Swar.quoteOrControlOr(word, '\\');
    }

    /** Returns the index of the closing quote, an index from {@code limit} on to go on at, or {@link #MALFORMED}. */
    static int stringEnd(Text text, int at, int limit) {
        while (true) {
            at = plainEnd(text.bytes, at, limit);
            if (at >= limit || text.bytes[at] == '"') return at;
            if (text.bytes[at] != '\\') return MALFORMED;
            if (text.at(at + 1) == 'u' && text.skip(at + 2, Ascii.HEX, 4) == at + 6) at += 6;
            else if (ESCAPES.indexOf(text.at(at + 1)) >= 0) at += 2;
            else return MALFORMED;
        }
    }

    /** Returns the index after a number, true, false or null, or else {@link #MALFORMED}. */
    static int bareEnd(Text text, int at) {
        int first = text.at(at);
        String word = first == 't' ? "true" : first == 'f' ? "false" : first == 'n' ? "null" : "";
        for (int i = 1; i < word.length(); i++) {
            if (text.at(at + i) != word.charAt(i)) return MALFORMED;
        }
        int end = word.isEmpty() ? numberEnd(text, first == '-' ? at + 1 : at) : at + word.length();
        return end - at > Limits.VALUE_BYTES ? MALFORMED : end;
    }

    static String unescape(String content) {
        StringBuilder out = new StringBuilder();
        for (int at = 0; at < content.length(); at++) {
            char c = content.charAt(at);
            if (c != '\\') out.append(c);
            else if (content.charAt(++at) != 'u')
                out.append(THEIR_MEANINGS.charAt(ESCAPES.indexOf(content.charAt(at))));
            else {
                out.append((char) HexFormat.fromHexDigits(content, at + 1, at + 5));
                at += 4;
            }
        }
        return out.toString();
    }

    private static int numberEnd(Text text, int at) {
        int end = text.at(at) == '0' ? at + 1 : digitsEnd(text, at);
        if (end != MALFORMED && text.at(end) == '.') end = digitsEnd(text, end + 1);
        if (end == MALFORMED || Ascii.lower(text.at(end)) != 'e') return end;
        return digitsEnd(text, text.at(end + 1) == '+' || text.at(end + 1) == '-' ? end + 2 : end + 1);
    }

    private static int digitsEnd(Text text, int at) {
        int end = text.skip(at, Ascii.DIGIT);
        return end == at ? MALFORMED : end;
    }
}
