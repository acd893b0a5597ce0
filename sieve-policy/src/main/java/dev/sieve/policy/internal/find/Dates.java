package dev.sieve.policy.internal.find;

import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Folding;
import dev.sieve.policy.internal.text.Lanes;
import dev.sieve.policy.internal.text.Text;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Matches dates in digits, and with a month's name in one of seven western languages. */
final class Dates {
    private static final int GAP = Ascii.SPACE | Ascii.DASH | Ascii.DOT | Ascii.PLUS_SLASH;
    private static final int MAX_GAP_BYTES = 3;
    private static final int NAME = Ascii.LETTER | Ascii.HIGH;
    private static final int MAX_NAME_BYTES = 11;
    private static final long LETTER_BITS = 0x4040404040404040L;
    private static final int[] ORDINALS = Stream.of("st", "nd", "rd", "th", "er")
            .mapToInt(letters -> (letters.charAt(0) << 8) | letters.charAt(1))
            .toArray();
    private static final List<String> LINKS = List.of("day of ", "of ", "de ");

    /** Each month, and each way to shorten it to three letters or more, packed by {@link #key}. */
    private static final long[] MONTHS = Arrays.stream("""
            january february march april may june july august september october november december
            januar jänner februar märz maerz mrz mai juni juli oktober dezember
            janvier février mars avril juin juillet août septembre octobre novembre décembre
            enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
            gennaio febbraio aprile maggio giugno luglio settembre ottobre dicembre
            janeiro fevereiro março maio junho julho setembro outubro novembro dezembro
            januari februari maart mrt mei augustus""".split("\\s", -1))
            .map(Text::of)
            .flatMapToLong(name -> IntStream.rangeClosed(3, name.to).mapToLong(end -> key(name, 0, end)))
            .sorted()
            .toArray();

    // The first and the last three letters of the months, which spare most words the search.
    private static final boolean[] OPENINGS = new boolean[1 << 15];
    private static final boolean[] ENDINGS = new boolean[1 << 15];

    static {
        for (long month : MONTHS) {
            if (month < OPENINGS.length) OPENINGS[(int) month] = true;
            ENDINGS[(int) (month % ENDINGS.length)] = true;
        }
    }

    private Dates() {}

    /** Looks for a date that starts with the first group, or with a month's name just before it. */
    static void match(Text text, DigitGroups groups, Shapes.Report report) {
        int start = groups.start(0);
        int end = groups.end(0);
        int length = end - start;
        if (length <= 2 || length == 4) {
            if (groups.count() >= 3) inDigits(text, start, end, report);
            if (groups.count() == 1 && mayTouchMonth(text.at(end))) monthAfter(text, start, end, report);
            if (!groups.followsAnother() && mayTouchMonth(text.at(start - 1))) monthBefore(text, start, end, report);
        } else if ((length == 8 || length == 12 || length == 14) && isYear(text, start)) {
            if (isDayAndMonth(value(text, start + 4, start + 6), value(text, start + 6, start + 8)))
                report.found(Detector.DATE, start, end);
        }
    }

    private static boolean mayTouchMonth(int b) {
        return Ascii.is(b, NAME | GAP) || b == ',';
    }

    /** Says whether the three bytes from an index on may be among those in a table. */
    private static boolean mayBe(boolean[] table, Text text, int at) {
        if (at < text.from || at > text.to - Long.BYTES) return true;
        int three = (int) Lanes.load(text.bytes, at);
        int key = ((three & 0x1f) << 10) | ((three >> 3) & 0x3e0) | ((three >> 16) & 0x1f);
        return (three & 0x808080) != 0 || (table[key] && (three & 0x404040) == 0x404040);
    }

    static boolean isYear(Text text, int at) {
        int century = value(text, at, at + 2);
        return century >= 18 && century <= 21;
    }

    static int value(Text text, int start, int end) {
        int value = 0;
        for (int at = start; at < end; at++) value = 10 * value + text.at(at) - '0';
        return value;
    }

    private static void inDigits(Text text, int start, int end, Shapes.Report report) {
        int separator = text.at(end);
        if (separator != '-' && separator != '/' && separator != '.') return;
        int second = text.skip(end + 1, Ascii.BLANK, 1);
        int secondEnd = text.skip(second, Ascii.DIGIT, 3);
        if (secondEnd == second || secondEnd - second > 2 || text.at(secondEnd) != separator) return;
        int third = text.skip(secondEnd + 1, Ascii.BLANK, 1);
        int thirdEnd = text.skip(third, Ascii.DIGIT, end - start == 4 ? 2 : 4);
        int middle = value(text, second, secondEnd);
        boolean yearFirst = end - start > 1 && thirdEnd > third && isDayAndMonth(middle, value(text, third, thirdEnd));
        boolean yearLast = thirdEnd - third >= 2 && isDayAndMonth(value(text, start, end), middle);
        if (yearFirst || yearLast) report.found(Detector.DATE, start, thirdEnd);
    }

    private static boolean isDayAndMonth(int one, int other) {
        return Math.min(one, other) >= 1 && Math.min(one, other) <= 12 && Math.max(one, other) <= 31;
    }

    private static void monthAfter(Text text, int start, int end, Shapes.Report report) {
        // Mostly another number follows, or punctuation.
        if (end <= text.to - Long.BYTES && (Lanes.load(text.bytes, end) & LETTER_BITS) == 0) return;
        int name = gap(text, afterOrdinal(text, end));
        if (!mayBe(OPENINGS, text, name) || !text.is(name, Ascii.LETTER)) return;
        int nameEnd = text.skip(name, NAME, MAX_NAME_BYTES + 1);
        if (isMonth(text, name, nameEnd)) report.found(Detector.DATE, start, afterNumber(text, nameEnd));
    }

    private static void monthBefore(Text text, int start, int end, Shapes.Report report) {
        int nameEnd = start;
        while (text.is(nameEnd - 1, GAP) && start - nameEnd < MAX_GAP_BYTES) nameEnd--;
        if (text.at(nameEnd - 1) == ',') nameEnd--;
        if (!mayBe(ENDINGS, text, nameEnd - 3)) return;
        int name = text.skipBack(nameEnd, NAME, MAX_NAME_BYTES + 1);
        if (isMonth(text, name, nameEnd)) report.found(Detector.DATE, name, afterNumber(text, afterOrdinal(text, end)));
    }

    private static int afterNumber(Text text, int end) {
        int number = gap(text, end);
        int numberEnd = text.skip(number, Ascii.DIGIT, 4);
        return numberEnd > number ? numberEnd : end;
    }

    private static int afterOrdinal(Text text, int end) {
        if (!text.is(end, Ascii.LETTER) || text.is(end + 2, Ascii.LETTER)) return end;
        int letters = (Ascii.lower(text.at(end)) << 8) | Ascii.lower(text.at(end + 1));
        for (int ordinal : ORDINALS) {
            if (letters == ordinal) return end + 2;
        }
        return end;
    }

    private static int gap(Text text, int at) {
        if (text.at(at) == ',') at++;
        int start = at;
        while (text.is(at, GAP) && at - start < MAX_GAP_BYTES) at++;
        int first = Ascii.lower(text.at(at));
        if (first != 'd' && first != 'o') return at;
        for (String link : LINKS) {
            if (text.has(at, link)) return at + link.length();
        }
        return at;
    }

    private static boolean isMonth(Text text, int start, int end) {
        if (end - start < 3 || end - start > MAX_NAME_BYTES) return false;
        return Arrays.binarySearch(MONTHS, key(text, start, end)) >= 0;
    }

    /** Packs a word at five bits a letter, without its case and accents. */
    private static long key(Text text, int start, int end) {
        long key = 0;
        for (int at = start; at < end; ) {
            int letter = text.at(at);
            if (letter < 0x80) at++;
            else {
                int decoded = text.decode(at);
                String folded = Folding.of(Text.codePoint(decoded));
                at += Text.length(decoded);
                if (folded.isEmpty()) continue;
                letter = folded.charAt(0);
            }
            key = (key << 5) | (letter & 0x1f);
        }
        return key;
    }
}
