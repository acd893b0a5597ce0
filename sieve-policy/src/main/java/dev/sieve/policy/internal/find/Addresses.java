package dev.sieve.policy.internal.find;

import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Text;

/** Matches what is built around an @ or a colon. */
final class Addresses {
    private static final int NAME = Ascii.ALNUM | Ascii.HIGH | Ascii.DASH | Ascii.DOT;
    private static final int NAME_BYTES = 255;
    private static final int COLON_HEX = Ascii.HEX | Ascii.COLON | Ascii.DOT;
    private static final int MAC_COLONS = 5;
    private static final int IPV6_COLONS = 7;

    private Addresses() {}

    static void email(Text text, int sign, MatchBuffer report) {
        int start = text.skipBack(sign, NAME | Ascii.MAILBOX, NAME_BYTES);
        if (start == sign && text.at(sign - 1) == '"') {
            start = sign - 2;
            while (start > text.from && sign - start < NAME_BYTES && text.at(start) != '"') start--;
        }
        int end = text.at(sign + 1) == '['
                ? Math.min(text.to, text.skip(sign + 2, NAME | Ascii.COLON, NAME_BYTES) + 1)
                : text.skip(sign + 1, NAME, NAME_BYTES);
        while (text.at(end - 1) == '.') end--;
        if (start < sign && end > sign + 1) report.found(Detector.EMAIL, Math.max(text.from, start), end);
    }

    /** Marks from {@code ://} to the last @. A password may hold any of the marks that would end a host's name. */
    static void urlCredentials(Text text, Finder.Sink sink) {
        for (int at = text.find(text.from, "://"); at < text.to; at = text.find(at, "://"))
            at = userInfo(text, at + 3, sink);
        withoutScheme(text, sink);
    }

    /** Knows {@code ann:x@tcp(db)/app} and {@code jdbc:oracle:thin:ann/x@db}, as database drivers take them. */
    private static void withoutScheme(Text text, Finder.Sink sink) {
        int previous = text.from - 1;
        int start = text.from;
        boolean colon = false;
        boolean scheme = false;
        for (int sign = text.find(text.from, '@'); sign < text.to; previous = sign, sign = text.find(sign + 1, '@')) {
            Text word = text.part(text.skipBack(sign, NAME | Ascii.MAILBOX | Ascii.COLON, Integer.MAX_VALUE), sign);
            // A password may hold an @ itself.
            boolean joined = word.from == previous + 1;
            if (!joined) start = word.from;
            colon = (joined && colon) || word.find(word.from, ':') < sign - 1;
            scheme = (joined && scheme) || word.find(word.from, "://") < sign;
            if (!colon || scheme) continue;
            sink.found(Detector.URL_CREDENTIALS.rule(), start, sign);
            start = sign;
        }
    }

    /** Returns where to search on. */
    private static int userInfo(Text text, int start, Finder.Sink sink) {
        int sign = start;
        boolean inPassword = false;
        int at = start;
        for (; at < text.to; at++) {
            int b = text.at(at);
            if (b <= ' ' || b == '"' || (b == '/' && !inPassword)) break;
            if (b == '@') sign = at;
            inPassword |= b == ':';
        }
        if (sign > start) sink.found(Detector.URL_CREDENTIALS.rule(), start, sign);
        return at;
    }

    /** Looks at the run of hex digits around a colon, and returns where the run ends. */
    static int withColons(Text text, int anyColon, MatchBuffer report) {
        int colon = text.find(text.skipBack(anyColon, COLON_HEX, Integer.MAX_VALUE), ':');
        int end = text.skip(colon, COLON_HEX);
        int colons = 0;
        boolean compressed = false;
        for (int at = colon; at < end; at++) {
            if (text.bytes[at] != ':') continue;
            colons++;
            compressed |= text.at(at + 1) == ':';
        }
        int start = text.skipBack(colon, COLON_HEX, NAME_BYTES);
        int last = text.skipBack(end, Ascii.DOT, end - colon);
        if (colons >= MAC_COLONS && !compressed) report.found(Detector.MAC, start, last);
        boolean dotted = text.part(colon, last).find(colon, '.') < last;
        boolean full = colons >= (dotted ? IPV6_COLONS - 1 : IPV6_COLONS);
        if (full || (compressed && !isScopedName(text, start, last))) {
            report.found(
                    Detector.IPV6, start, text.at(last) == '%' ? text.skip(last + 1, Ascii.ALNUM, NAME_BYTES) : last);
        }
        return end;
    }

    /** Tells {@code std::dec} and a bare {@code ::} from an address. */
    private static boolean isScopedName(Text text, int start, int end) {
        if (text.skip(start, Ascii.COLON) >= end) return true;
        boolean hasDigit = text.skip(start, Ascii.LETTER | Ascii.COLON | Ascii.DOT, end - start) < end;
        return !hasDigit && (text.is(start - 1, Ascii.LETTER) || text.is(end, Ascii.LETTER));
    }
}
