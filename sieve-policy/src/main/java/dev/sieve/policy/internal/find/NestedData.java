package dev.sieve.policy.internal.find;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Limits;
import dev.sieve.policy.internal.text.Swar;
import dev.sieve.policy.internal.text.Text;
import java.util.Collection;
import java.util.List;
import java.util.Locale;

/**
 * Notices a secret's name as a key, a tag or a heading inside a value or in plain text. Paths and columns do not reach in there,
 * so the caller treats such text as secret.
 */
public final class NestedData {
    private static final int FILLER = Ascii.BLANK | Ascii.DASH;
    private static final int MAX_GAP_BYTES = 256;
    private static final String DELIMITERS = ",;|\t\r\n";
    private static final List<String> BASE64_OPENINGS = List.of("eyj", "ewo", "ew0k", "w3s", "wwo", "pd94", "h4si");

    private static final int MIN_BASE64_BYTES = 12;
    private static final boolean[] SIGNS = new boolean[256];

    static {
        ("{[<>.:=\\&%" + DELIMITERS).chars().forEach(c -> SIGNS[c] = true);
    }

    private final boolean anyData;
    private final byte[][] names;
    private final boolean[] lastBytes = new boolean[256];

    /**
     * Makes a search.
     *
     * @param secretNames the columns that a policy calls secret, and the last names of its secret paths
     * @param anyData whether JSON and XML count even if they have none of those names
     */
    public NestedData(Collection<String> secretNames, boolean anyData) {
        // A path without a name may match any key, and only ASCII letters are compared without their case.
        this.anyData = anyData || secretNames.stream().anyMatch(name -> !name.matches("\\p{ASCII}+"));
        names = secretNames.stream()
                .map(name -> name.toLowerCase(Locale.ROOT).replaceAll("[ \\t_-]", ""))
                .filter(name -> !name.isEmpty())
                .map(name -> name.getBytes(UTF_8))
                .toArray(byte[][]::new);
        for (byte[] name : names) lastBytes[name[name.length - 1] & 0xff] = true;
    }

    public boolean isIn(Text text, int from, int to) {
        return hasSyntax(text, from, to)
                ? search(text.part(from, to), Limits.ESCAPE_LEVELS)
                : isEncoded(text, from, to);
    }

    /** Quickly rules out most text. Without a sign, only what {@link #isEncoded} finds can hold data. */
    public boolean hasSyntax(Text text, int from, int to) {
        if (to > text.to - Long.BYTES) return true;
        for (int at = from; at < to; at += Long.BYTES) {
            for (long found = Swar.syntax(Swar.load(text.bytes, at)); found != 0; found &= found - 1) {
                int sign = at + Swar.first(found);
                if (sign >= to) return false;
                if (text.bytes[sign] == ':' ? !isInTimeOrUrl(text, sign) : SIGNS[text.bytes[sign] & 0xff]) return true;
            }
        }
        return false;
    }

    private boolean isInTimeOrUrl(Text text, int colon) {
        boolean inTime = text.is(colon - 1, Ascii.DIGIT) && text.is(colon + 1, Ascii.DIGIT);
        return (inTime || text.at(colon + 1) == '/')
                && (!lastBytes[Ascii.lower(text.at(colon - 1))] || nameStart(text, colon) < 0);
    }

    /** Says whether a heading is one of the secret names. */
    public boolean isSecretName(String heading) {
        Text text = Text.of(heading);
        return nameStart(text, text.to) == 0;
    }

    private boolean search(Text text, int levels) {
        boolean escaped = false;
        for (int at = text.from; at < text.to; at++) {
            int b = text.bytes[at] & 0xff;
            if (!SIGNS[b]) continue;
            if (b == '\\' || b == '&' || b == '%') escaped = escaped || Escapes.at(text, at) != 0;
            else if (b == '{' ? anyData && opensObject(text, at) : b == '<' ? isTag(text, at) : followsName(text, at))
                return true;
        }
        if (!escaped) return isEncoded(text, text.from, text.to);
        if (levels == 0) return true;
        Text plain = DecodedText.unescaped(text).text();
        return search(plain, levels - 1);
    }

    /** Says whether a value starts as JSON, XML or gzip does in base64. */
    public static boolean isEncoded(Text text, int from, int to) {
        if (to - from < MIN_BASE64_BYTES) return false;
        int start = text.at(from) == '"' ? from + 1 : from;
        int first = Ascii.lower(text.at(start));
        if (first != 'e' && first != 'w' && first != 'p' && first != 'h') return false;
        for (String opening : BASE64_OPENINGS) {
            if (text.has(start, opening))
                return text.skip(start, Ascii.ALNUM | Ascii.PLUS_SLASH, MIN_BASE64_BYTES) - start == MIN_BASE64_BYTES;
        }
        return false;
    }

    /** Programs also print objects with bare keys. */
    private static boolean opensObject(Text text, int brace) {
        int key = text.skip(brace + 1, Ascii.SPACE);
        int end = text.skip(key, Ascii.ALNUM | Ascii.DASH);
        return text.is(key, Ascii.QUOTE) || (end > key && (text.at(end) == ':' || text.at(end) == '='));
    }

    private boolean isTag(Text text, int bracket) {
        if (text.at(bracket + 1) == '/') return anyData && text.is(bracket + 2, Ascii.LETTER | Ascii.HIGH | Ascii.DASH);
        return nameStart(text, text.skip(bracket + 1, Name.NAME | Ascii.COLON)) >= 0;
    }

    private boolean followsName(Text text, int sign) {
        int b = text.at(sign);
        if (b == '>' && text.at(sign - 1) == '/') return anyData;
        if (b == '.' && !text.is(sign + 1, Ascii.LETTER)) return false;
        int end = text.skipBack(sign, Ascii.QUOTE | (b == ':' ? Ascii.SPACE : Ascii.BLANK), MAX_GAP_BYTES);
        int start = nameStart(text, text.at(end - 1) == ']' ? end - 1 : end);
        if (b == '.' && (text.at(start - 1) == '@' || text.is(start - 1, Ascii.DIGIT))) return false;
        if (start < 0 || DELIMITERS.indexOf(b) < 0) return start >= 0;
        // A comma follows any word in a sentence, so a table's heading must be a whole field with rows under it.
        while (text.at(start - 1) == ' ' || text.is(start - 1, Ascii.QUOTE)) start--;
        return (start == text.from || DELIMITERS.indexOf(text.at(start - 1)) >= 0)
                && text.part(sign, sign + Limits.REACH_BYTES).lineEnd(sign) < text.to;
    }

    /** Returns where a secret name that ends here starts, or -1. */
    private int nameStart(Text text, int end) {
        if (!lastBytes[Ascii.lower(text.at(end - 1))]) return -1;
        for (byte[] name : names) {
            int at = end;
            int left = name.length;
            while (left > 0 && Ascii.lower(text.at(at - 1)) == (name[left - 1] & 0xff)) {
                at = --left == 0 ? at - 1 : text.skipBack(at - 1, FILLER, MAX_GAP_BYTES);
            }
            if (left == 0 && !text.is(at - 1, Ascii.LETTER)) return at;
        }
        return -1;
    }
}
