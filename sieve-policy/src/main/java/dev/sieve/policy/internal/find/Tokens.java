package dev.sieve.policy.internal.find;

import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Text;
import java.util.Arrays;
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
            shpat_ shpss_ hvs. dckr_pat_ sq0atp- sq0csp- AGE-SECRET-KEY- hooks.slack.com/""".split("\\s", -1));

    private final Set<Detector> wanted;
    private final boolean tokens;

    Tokens(Set<Detector> wanted) {
        this.wanted = EnumSet.copyOf(wanted);
        tokens = wanted.contains(Detector.TOKEN) || wanted.contains(Detector.JWT);
    }

    @Override
    public void find(Text text, Sink sink) {
        MatchBuffer report = new MatchBuffer(wanted);
        runs(text, report);
        report.passOn(sink);
    }

    private void runs(Text text, MatchBuffer report) {
        int classes = tokens ? RUN | Ascii.DOT : RUN;
        int shortest = tokens ? MIN_TOKEN_BYTES : MIN_ENCODED_BYTES;
        for (int at = nextRun(text, text.from, classes, shortest);
                at < text.to;
                at = nextRun(text, at, classes, shortest)) {
            int end = text.skip(at + shortest, classes);
            if (tokens) words(text, at, end, report);
            while (at < end) {
                int runEnd = tokens ? text.skip(at, RUN) : end;
                if (isEncoded(text, at, runEnd)) report.found(Detector.ENCODED, at, afterLastLine(text, runEnd));
                else if (text.at(runEnd) == '=' && isShortKey(text, at, runEnd))
                    report.found(Detector.TOKEN, at, afterPadding(text, runEnd));
                at = runEnd + 1;
            }
        }
    }

    /** Looks back from where the shortest run would end, which skips most of the text. */
    private static int nextRun(Text text, int at, int classes, int shortest) {
        for (int known = at; at + shortest <= text.to; ) {
            int start = at + shortest;
            while (start > known && Ascii.is(text.bytes[start - 1], classes)) start--;
            if (start == known) return at;
            known = at + shortest;
            at = start;
        }
        return text.to;
    }

    private static void words(Text text, int from, int to, MatchBuffer report) {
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
            if (end - at >= MIN_RANDOM_BYTES && isRandom(text, at, end)) {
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

    private static boolean isRandom(Text text, int start, int end) {
        if (end - start >= SURELY_ENCODED_BYTES) return true;
        Mix mix = Mix.of(text, start, end);
        boolean unbroken = text.skip(start, Ascii.ALNUM) >= end;
        return 5 * mix.changes() >= end - start
                || text.skip(start, Ascii.HEX) >= end
                || (unbroken && (mix.toDigits() > 1 || mix.hasManyCapitals(end - start)));
    }

    /** A plus or a slash cuts a short key in base64 into words that are too short, but its padding gives it away. */
    private static boolean isShortKey(Text text, int start, int end) {
        int length = afterPadding(text, end) - start;
        return length >= MIN_RANDOM_BYTES && length % 4 == 0 && isRandom(text, start, end);
    }

    private static boolean isEncoded(Text text, int start, int end) {
        int length = end - start;
        if (length < MIN_ENCODED_BYTES) return false;
        if (length >= SURELY_ENCODED_BYTES
                || text.skip(start, Ascii.HEX) >= end
                || text.skip(start, Ascii.UPPER | Ascii.DIGIT | Ascii.PLUS_SLASH) >= end) return true;
        Mix mix = Mix.of(text, start, end);
        return 6 * mix.changes() >= length || mix.hasManyCapitals(length);
    }

    /** Counts the steps between letters and digits, and from small letters to capitals. Names and paths take few. */
    private record Mix(int toDigits, int toLetters, int capitals) {
        private static final int COUNT_BITS = 16;
        /** For each byte 0, or 1 for a digit, 2 for a capital and 3 for a small letter. */
        private static final byte[] KINDS = new byte[256];
        /** What each pair of kinds adds to the three counts, which lie side by side so that one sum keeps them. */
        private static final long[] STEPS = new long[16];

        static {
            Arrays.fill(KINDS, '0', '9' + 1, (byte) 1);
            Arrays.fill(KINDS, 'A', 'Z' + 1, (byte) 2);
            Arrays.fill(KINDS, 'a', 'z' + 1, (byte) 3);
            for (int pair = 0; pair < STEPS.length; pair++) {
                int before = pair / 4;
                int kind = pair % 4;
                if (before >= 2 && kind == 1) STEPS[pair] += 1;
                if ((before == 1 && kind >= 2) || (before == 3 && kind == 2)) STEPS[pair] += 1L << COUNT_BITS;
                if (kind == 2) STEPS[pair] += 1L << (2 * COUNT_BITS);
            }
        }

        /** The run is shorter than {@link #SURELY_ENCODED_BYTES}. */
        static Mix of(Text text, int start, int end) {
            long counts = 0;
            for (int at = start, before = 0; at < end; at++) {
                int kind = KINDS[text.bytes[at] & 0xff];
                counts += STEPS[(4 * before + kind) & 15];
                before = kind;
            }
            return new Mix((char) counts, (char) (counts >> COUNT_BITS), (char) (counts >> (2 * COUNT_BITS)));
        }

        int changes() {
            return toLetters + toDigits + toDigits / 2;
        }

        /** Base64 of UTF-16 is mostly capitals. A constant's name is nothing else, and so takes no step. */
        boolean hasManyCapitals(int length) {
            return toLetters > 1 && 4 * capitals >= length;
        }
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
