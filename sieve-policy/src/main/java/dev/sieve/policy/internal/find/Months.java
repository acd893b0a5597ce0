package dev.sieve.policy.internal.find;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sieve.policy.internal.find.Prefilter.Step;
import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Folding;
import dev.sieve.policy.internal.text.Text;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Matches dates with a month's name in one of seven western languages. */
final class Months {
    private static final int GAP = Ascii.SPACE | Ascii.DASH | Ascii.DOT | Ascii.PLUS_SLASH;
    private static final int MAX_GAP_BYTES = 3;
    private static final int NAME = Ascii.LETTER | Ascii.HIGH;
    private static final int MAX_NAME_BYTES = 11;
    private static final List<String> ORDINALS = List.of("st", "nd", "rd", "th", "er");
    private static final List<String> LINKS = List.of("day of ", "of ", "de ", "del ", "the ");

    private static final int MAX_LEAD_BYTES = 14;

    private static final List<String> NAMES = List.of("""
            january february march april may june july august september october november december
            januar jänner februar märz maerz mrz mai juni juli oktober dezember
            janvier février mars avril juin juillet août septembre octobre novembre décembre
            enero febrero marzo abril mayo junio julio agosto septiembre setiembre octubre noviembre diciembre
            gennaio febbraio aprile maggio giugno luglio settembre ottobre dicembre
            janeiro fevereiro março maio junho julho setembro outubro novembro dezembro
            januari februari maart mrt mei augustus""".split("\\s", -1));
    /** Each month, and each way to shorten it to three letters or more, packed by {@link #key}. */
    private static final long[] MONTHS = NAMES.stream()
            .map(Text::of)
            .flatMapToLong(name -> IntStream.rangeClosed(3, name.to).mapToLong(end -> key(name, 0, end)))
            .sorted()
            .toArray();

    private Months() {}

    /** Returns patterns of three bytes, one of which opens every month in any case, encoding and form of accent. */
    static List<List<Step>> openings() {
        Map<Byte, List<byte[]>> byInitial = NAMES.stream()
                .flatMap(name -> Stream.of(
                        name.getBytes(UTF_8),
                        name.getBytes(ISO_8859_1),
                        Normalizer.normalize(name, Normalizer.Form.NFD).getBytes(UTF_8),
                        Keywords.fold(name).getBytes(UTF_8)))
                // The automaton has room for ten, so luglio shares enero's.
                .collect(Collectors.groupingBy(spelling -> spelling[0] == 'l' ? (byte) 'e' : spelling[0]));
        return byInitial.values().stream()
                .map(alike -> List.of(step(alike, 0), step(alike, 1), step(alike, 2)))
                .toList();
    }

    private static Step step(List<byte[]> spellings, int index) {
        BitSet bytes = new BitSet();
        for (byte[] spelling : spellings) bytes.set((spelling[index] & 0xff) | ' ');
        return new Step(b -> bytes.get(b | ' '));
    }

    /** Looks for a month's name here, with a number on either side. */
    static void match(Text text, int name, MatchBuffer report) {
        if (text.is(name - 1, Ascii.LETTER)) return;
        int nameEnd = text.skip(name, NAME, MAX_NAME_BYTES + 1);
        if (!isMonth(text, name, nameEnd)) return;
        int start = numberBefore(text, name);
        int number = gap(text, nameEnd);
        int numberEnd = text.skip(number, Ascii.DIGIT, 5);
        if (isDayOrYear(numberEnd - number))
            report.found(Detector.DATE, start, afterNumber(text, afterOrdinal(text, numberEnd)));
        else if (start < name) report.found(Detector.DATE, start, afterNumber(text, nameEnd));
    }

    /** Returns the start of the day or the year that leads up to a name, or else the name's. */
    private static int numberBefore(Text text, int name) {
        int end = name;
        while (name - end < MAX_LEAD_BYTES && end > text.from && !text.is(end - 1, Ascii.DIGIT)) end--;
        int start = text.skipBack(end, Ascii.DIGIT, 5);
        return isDayOrYear(end - start) && gap(text, afterOrdinal(text, end)) == name ? start : name;
    }

    private static boolean isDayOrYear(int digits) {
        return digits == 1 || digits == 2 || digits == 4;
    }

    private static int afterNumber(Text text, int end) {
        int number = gap(text, end);
        if (text.at(number) == '\'') number++;
        int numberEnd = text.skip(number, Ascii.DIGIT, 4);
        if (numberEnd == number) return end;
        return numberEnd - number == 2 && text.at(numberEnd) == ':' ? afterClock(text, numberEnd) : numberEnd;
    }

    /** In {@code Oct 6 10:00:00 UTC 2014}, as date, git and Java write it, the year comes after the time. */
    private static int afterClock(Text text, int hourEnd) {
        int zone = text.skip(hourEnd, Ascii.DIGIT | Ascii.COLON | Ascii.DOT, MAX_LEAD_BYTES);
        int year = text.skip(zone, Ascii.BLANK | Ascii.UPPER, MAX_LEAD_BYTES);
        return text.skip(year, Ascii.DIGIT, 5) == year + 4 && Dates.isYear(text, year) ? year + 4 : hourEnd;
    }

    private static int afterOrdinal(Text text, int end) {
        if (!text.is(end, NAME)) return end;
        int sign = text.decode(end);
        if ("ºª°".indexOf(Text.codePoint(sign)) >= 0) return end + Text.length(sign);
        if (text.is(end + 2, Ascii.LETTER)) return end;
        for (String ordinal : ORDINALS) {
            if (text.has(end, ordinal)) return end + 2;
        }
        return end;
    }

    private static int gap(Text text, int at) {
        if (text.at(at) == ',') at++;
        int start = at;
        while (text.is(at, GAP) && at - start < MAX_GAP_BYTES) at++;
        int first = Ascii.lower(text.at(at));
        if (first != 'd' && first != 'o' && first != 't') return at;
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
