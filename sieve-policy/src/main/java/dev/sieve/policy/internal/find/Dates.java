package dev.sieve.policy.internal.find;

import dev.sieve.policy.internal.text.Text;

/** Matches dates in digits. */
final class Dates {
    private Dates() {}

    /** Looks for a date that starts with the first group. */
    static void match(Text text, DigitGroups groups, MatchBuffer report) {
        int start = groups.start(0);
        int end = groups.end(0);
        int length = end - start;
        if (length <= 2 || length == 4) {
            if (groups.count() >= 3 && groups.end(1) - groups.start(1) <= 2) inGroups(text, groups, report);
        } else if ((length == 8 || length == 12 || length == 14) && isYear(text, start)) {
            if (isDayAndMonth(value(text, start + 4, start + 6), value(text, start + 6, start + 8)))
                report.found(Detector.DATE, start, end);
        }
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

    static boolean isDayAndMonth(int one, int other) {
        return Math.min(one, other) >= 1 && Math.min(one, other) <= 12 && Math.max(one, other) <= 31;
    }

    private static void inGroups(Text text, DigitGroups groups, MatchBuffer report) {
        int start = groups.start(0);
        int end = groups.end(0);
        int third = groups.start(2);
        int thirdEnd = Math.min(groups.end(2), third + (end - start == 4 ? 2 : 4));
        int separator = text.at(end);
        boolean usual =
                (separator == '-' || separator == '/' || separator == '.') && text.at(groups.end(1)) == separator;
        // With other gaps, only a whole year tells a date from three numbers.
        boolean wholeYear = (end - start == 4 && isYear(text, start)) || (thirdEnd - third == 4 && isYear(text, third));
        if (!usual && !wholeYear) return;
        int middle = value(text, groups.start(1), groups.end(1));
        boolean yearFirst = end - start > 1 && isDayAndMonth(middle, value(text, third, thirdEnd));
        boolean yearLast = thirdEnd - third >= 2 && isDayAndMonth(value(text, start, end), middle);
        if (yearFirst || yearLast) report.found(Detector.DATE, start, thirdEnd);
    }
}
