package dev.sieve.policy.internal.find;

import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Text;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Finds long runs without a space: JWTs, API tokens, and content in base64 or hex. */
final class Tokens implements Finder {
    private static final int RUN = Ascii.ALNUM | Ascii.DASH | Ascii.PLUS_SLASH;
    private static final int WORD = Ascii.ALNUM | Ascii.DASH;
    private static final int MIN_TOKEN_BYTES = 16;
    private static final int MIN_RANDOM_BYTES = 20;
    private static final int MIN_ENCODED_BYTES = 40;
    /** A run this long is no name or path, whatever it is made of. */
    private static final int SURELY_ENCODED_BYTES = 200;

    /** What issuers put before their tokens. The rest need not look random then. */
    private static final List<String> PREFIXES = List.of("""
            AKIA ASIA ABIA ACCA AIza ya29. GOCSPX- ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- gldt- xoxb- xoxp-
            xoxa- xoxr- xoxs- xoxe xapp- sk_live_ sk_test_ rk_live_ rk_test_ whsec_ sk- SG. npm_ pypi- hf_ dop_v1_
            shpat_ shpss_ hvs. dckr_pat_ sq0atp- sq0csp- AGE-SECRET-KEY-""".split("\\s", -1));

    private final Set<Detector> wanted;
    private final boolean tokens;

    Tokens(Set<Detector> wanted) {
        this.wanted = EnumSet.copyOf(wanted);
        tokens = wanted.contains(Detector.TOKEN) || wanted.contains(Detector.JWT);
    }

    @Override
    public void find(Text text, Sink sink) {
        Shapes.Report report = (detector, from, to) -> {
            if (wanted.contains(detector)) sink.found(detector.rule(), from, to);
        };
        int classes = tokens ? RUN | Ascii.DOT : RUN;
        int shortest = tokens ? MIN_TOKEN_BYTES : MIN_ENCODED_BYTES;
        // Looking back from where the shortest run would end skips most of the text.
        for (int at = text.from; at + shortest <= text.to; ) {
            int start = at + shortest;
            while (start > at && text.is(start - 1, classes)) start--;
            if (start > at) {
                at = start;
                continue;
            }
            int end = text.skip(at + shortest, classes);
            if (tokens) words(text, at, end, report);
            while (at < end) {
                int runEnd = text.skip(at, RUN);
                if (isEncoded(text, at, runEnd)) report.found(Detector.ENCODED, at, afterLastLine(text, runEnd));
                at = runEnd + 1;
            }
        }
    }

    private static void words(Text text, int from, int to, Shapes.Report report) {
        int last = afterPadding(text, text.skipBack(to, Ascii.DOT, 3));
        boolean issued = false;
        for (int at = from; to - at >= MIN_TOKEN_BYTES; at = text.skip(at, Ascii.ALNUM) + 1) {
            boolean jwt = text.at(at) == 'e' && text.at(at + 1) == 'y' && text.is(at + 2, Ascii.UPPER);
            if (!issued && (jwt || hasPrefix(text, at))) {
                issued = true;
                report.found(Detector.TOKEN, at, last);
            }
            if (jwt) {
                report.found(Detector.JWT, at, last);
                break;
            }
        }
        for (int at = from; at < to; ) {
            int end = text.skip(at, WORD);
            if (end - at >= MIN_RANDOM_BYTES && 5 * changes(text, at, end) >= end - at) {
                report.found(Detector.TOKEN, at, afterPadding(text, end));
            }
            at = end + 1;
        }
    }

    private static boolean hasPrefix(Text text, int at) {
        for (String prefix : PREFIXES) {
            int same = 0;
            while (same < prefix.length() && text.at(at + same) == prefix.charAt(same)) same++;
            if (same == prefix.length()) return true;
        }
        return false;
    }

    private static boolean isEncoded(Text text, int start, int end) {
        int length = end - start;
        if (length < MIN_ENCODED_BYTES) return false;
        return length >= SURELY_ENCODED_BYTES
                || text.skip(start, Ascii.HEX) >= end
                || 6 * changes(text, start, end) >= length
                || (text.skip(start, Ascii.UPPER | Ascii.DIGIT | Ascii.PLUS_SLASH) >= end);
    }

    /** Counts the steps to a digit, or from a digit or a small letter to a capital, which names and paths seldom take. */
    private static int changes(Text text, int start, int end) {
        int changes = 0;
        int digits = 0;
        for (int at = start + 1; at < end; at++) {
            int before = text.bytes[at - 1];
            int b = text.bytes[at];
            if (Ascii.is(b, Ascii.DIGIT)) {
                if (Ascii.is(before, Ascii.LETTER)) digits++;
            } else if (Ascii.is(before, Ascii.DIGIT)
                    ? Ascii.is(b, Ascii.LETTER)
                    : Ascii.is(b, Ascii.UPPER) && Ascii.is(before, Ascii.LOWER)) changes++;
        }
        return changes + digits + digits / 2;
    }

    /** Takes in the short line with which wrapped base64 ends. */
    private static int afterLastLine(Text text, int end) {
        if (!text.is(end, Ascii.NEWLINE)) return afterPadding(text, end);
        int next = text.skip(text.afterNewline(end), Ascii.BLANK, MIN_ENCODED_BYTES);
        int nextEnd = afterPadding(text, text.skip(next, RUN, SURELY_ENCODED_BYTES));
        return nextEnd > next && text.at(nextEnd) != ' ' ? nextEnd : end;
    }

    private static int afterPadding(Text text, int end) {
        int padded = end;
        while (padded < end + 6 && text.at(padded) == '=') padded++;
        return padded;
    }
}
