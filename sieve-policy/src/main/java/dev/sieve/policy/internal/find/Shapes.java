package dev.sieve.policy.internal.find;

import dev.sieve.policy.internal.find.Prefilter.Step;
import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Text;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;

/**
 * Runs the detectors for numbers, dates and addresses. One automaton finds the little that every match of each must
 * hold, and a matcher looks a bounded way around that, so the time is linear and other text costs next to nothing.
 */
final class Shapes implements Finder {
    private static final int MAC_BYTES = 17;
    private static final int DOTTED_MAC_BYTES = 14;

    private static final Step DIGIT = new Step(in(Ascii.DIGIT));
    private static final Step DIGITS = new Step(in(Ascii.DIGIT), in(Ascii.DIGIT));
    private static final Step GAP = new Step(DigitGroups::isGap, DigitGroups::isGap);
    private static final Step DIGIT_AND_GAP = new Step(in(Ascii.DIGIT), DigitGroups::isGap);
    private static final Step LETTER = new Step(in(Ascii.LETTER));
    private static final Step HEX = new Step(in(Ascii.HEX));
    private static final Step COLON_AND_HEX = new Step(in(Ascii.COLON), in(Ascii.HEX | Ascii.DOT));

    private static final Prefilter FILTER = new Prefilter();
    /** Seven digits or three groups. */
    private static final long NUMBER = FILTER.add(Collections.nCopies(Numbers.MIN_PHONE_DIGITS, DIGIT_AND_GAP))
            | FILTER.add(List.of(DIGIT, GAP, DIGITS, GAP, DIGIT));

    private static final long IBAN = FILTER.add(List.of(LETTER, LETTER, DIGIT, DIGIT));
    private static final long EMAIL = FILTER.add(List.of(the('@')));
    private static final long COLONS = FILTER.add(List.of(the(':'), the(':')))
            | FILTER.add(List.of(COLON_AND_HEX, COLON_AND_HEX, COLON_AND_HEX, COLON_AND_HEX, the(':')));
    private static final long MAC = FILTER.add(List.of(the('-'), HEX, HEX, the('-')));
    private static final long DOTTED_MAC = FILTER.add(List.of(the('.'), HEX, HEX, HEX, HEX, the('.')));
    private static final long MONTH =
            Months.openings().stream().mapToLong(FILTER::add).sum();

    private final Set<Detector> wanted;

    Shapes(Set<Detector> wanted) {
        this.wanted = EnumSet.copyOf(wanted);
    }

    @Override
    public void find(Text text, Sink sink) {
        MatchBuffer report = new MatchBuffer(wanted);
        Matchers matchers = new Matchers(text, report);
        Prefilter.Scan scan = FILTER.new Scan(text, NUMBER);
        while (scan.hasNext()) matchers.examine(scan, scan.nextBatch());
        report.passOn(sink);
    }

    private static final class Matchers {
        private final MatchBuffer report;
        private final Text text;
        private final Numbers numbers;
        private int colonsSeenTo;

        Matchers(Text text, MatchBuffer report) {
            this.report = report;
            this.text = text;
            numbers = new Numbers(text, report);
        }

        void examine(Prefilter.Scan scan, int hits) {
            for (int hit = 0; hit < hits; hit++) {
                int at = scan.end(hit);
                if (scan.isOf(hit, NUMBER)) numbers.examineAround(at);
                if (scan.isOf(hit, MONTH)) Months.match(text, at - 2, report);
                if (scan.isOf(hit, IBAN)) numbers.iban(at - 3);
                if (scan.isOf(hit, EMAIL)) Addresses.email(text, at, report);
                if (scan.isOf(hit, COLONS) && at >= colonsSeenTo) colonsSeenTo = Addresses.withColons(text, at, report);
                if (scan.isOf(hit, MAC)) groupedMac(text, at - 5, 2, MAC_BYTES, report);
                if (scan.isOf(hit, DOTTED_MAC)) groupedMac(text, at - 9, 4, DOTTED_MAC_BYTES, report);
            }
        }
    }

    private static void groupedMac(Text text, int start, int groupDigits, int length, MatchBuffer report) {
        int separator = text.at(start + groupDigits);
        for (int i = 0; i < length; i++) {
            boolean between = i % (groupDigits + 1) == groupDigits;
            if (between ? text.at(start + i) != separator : !text.is(start + i, Ascii.HEX)) return;
        }
        report.found(Detector.MAC, start, start + length);
    }

    private static IntPredicate in(int classes) {
        return b -> Ascii.is(b, classes);
    }

    private static Step the(char wanted) {
        return new Step(b -> b == wanted);
    }
}
