package dev.sieve.policy.internal.find;

import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Text;

/**
 * Matches what starts with a run of digits. A check digit can add a match but never vetoes a number that has the
 * usual shape, since a mistyped card is still nearly a card.
 */
final class Numbers {
    static final int MIN_PHONE_DIGITS = 7;

    private static final int MAX_PHONE_DIGITS = 15;
    private static final int MIN_CARD_DIGITS = 12;
    private static final int MIN_IBAN_CHARS = 15;
    private static final int MAX_IBAN_CHARS = 34;
    private static final int MIN_IBAN_DIGITS = 8;
    private static final int MAX_IBAN_GAP_BYTES = 4;

    private final Text text;
    private final MatchBuffer report;
    private final DigitGroups groups;
    private int seenTo;

    Numbers(Text text, MatchBuffer report) {
        this.text = text;
        this.report = report;
        groups = new DigitGroups(text);
        seenTo = text.from;
    }

    /** Looks at the chain of digits that holds an index, unless it has been seen. Indexes must come in order. */
    void examineAround(int index) {
        if (index < seenTo) return;
        int start = index;
        while (start > seenTo && DigitGroups.isInChain(text.bytes[start - 1])) start--;
        for (; start <= index; start = Math.max(start + 1, seenTo)) {
            if (Ascii.is(text.bytes[start], Ascii.DIGIT)) seenTo = examine(start);
        }
    }

    /** Returns the end of the chain that starts here. */
    private int examine(int start) {
        groups.moveTo(start);
        if (isPlainAddress()) return end(3);
        // The tail of a chain is too short to be anything.
        while (groups.count() >= 3 || groups.digits() >= MIN_PHONE_DIGITS) {
            matchFromFirstGroup();
            if (!groups.advance()) break;
        }
        return end(groups.count() - 1);
    }

    /** Logs are full of these. Marked whole as an address, the chain need not be tried as anything else. */
    private boolean isPlainAddress() {
        return report.wants(Detector.IPV4)
                && groups.count() == 4
                && text.at(start(0) - 1) != '+'
                && afterExtension(end(3)) == end(3)
                && ipv4();
    }

    private void matchFromFirstGroup() {
        Dates.match(text, groups, report);
        if (groups.count() >= 4) ipv4();
        if (groups.digits() < MIN_PHONE_DIGITS) return;
        if (size(0) == 9) report.found(Detector.SSN, start(0), end(0));
        if (hasSizes(3, 2, 4)) report.found(Detector.SSN, start(0), end(2));
        if (groups.digits() >= MIN_CARD_DIGITS) card();
        phone();
    }

    private boolean hasSizes(int first, int second, int third) {
        return groups.count() >= 3 && size(0) == first && size(1) == second && size(2) == third;
    }

    private int start(int group) {
        return groups.start(group);
    }

    private int end(int group) {
        return groups.end(group);
    }

    private int size(int group) {
        return end(group) - start(group);
    }

    /** A host's name often spells its address with hyphens. */
    private boolean ipv4() {
        int separator = text.at(end(0));
        if (separator != '.' && separator != '-') return false;
        for (int octet = 0; octet < 4; octet++) {
            if (octet > 0 && (start(octet) != end(octet - 1) + 1 || text.at(end(octet - 1)) != separator)) return false;
            if (size(octet) > 3 || (size(octet) == 3 && Dates.value(text, start(octet), end(octet)) > 255))
                return false;
        }
        report.found(Detector.IPV4, start(0), end(3));
        return true;
    }

    private void card() {
        // A card may hide anywhere in a long run, and some stretch of one nearly always passes the check.
        if (size(0) > MIN_CARD_DIGITS + 1) report.found(Detector.CARD, start(0), end(0));
        int digits = 0;
        boolean printed = size(0) == 4;
        for (int group = 0; group < groups.count(); group++) {
            digits += size(group);
            if (digits > DigitGroups.MAX_DIGITS) return;
            printed &= size(group) >= 3;
            if (!printed && group >= groups.closeCount()) return;
            if (digits >= MIN_CARD_DIGITS && ((printed && digits >= 14) || passesLuhn(end(group)))) {
                report.found(Detector.CARD, start(0), end(group));
            }
        }
    }

    private boolean passesLuhn(int end) {
        int sum = 0;
        boolean doubled = false;
        for (int at = end - 1; at >= start(0); at--) {
            if (!text.is(at, Ascii.DIGIT)) continue;
            int digit = (text.at(at) - '0') * (doubled ? 2 : 1);
            sum += digit > 9 ? digit - 9 : digit;
            doubled = !doubled;
        }
        return sum % 10 == 0;
    }

    private void phone() {
        // The tail of a version, such as 32.0.1700.77.
        if (size(0) == 1
                && text.at(start(0) - 1) == '.'
                && text.is(start(0) - 2, Ascii.DIGIT)
                && text.at(end(0)) == '.') return;
        int start = start(0);
        boolean area = text.at(start - 1) == '(' && text.at(end(0)) == ')';
        if (text.at(start - 1) == '(') start--;
        boolean country = text.at(start - 1) == '+' || (text.at(start - 1) == ' ' && text.at(start - 2) == '+');
        if (country) start -= text.at(start - 1) == '+' ? 1 : 2;
        boolean announced = area || country || text.at(start(0)) == '0';
        int digits = 0;
        int taken = 0;
        int most = area || country || hasSizes(3, 3, 4) ? groups.count() : groups.closeCount();
        // The prefix for calls abroad comes on top of the fifteen digits.
        for (; taken < most && digits + size(taken) <= MAX_PHONE_DIGITS + 2; taken++) {
            if (taken > 0 && size(taken) == 1 && !announced) break;
            digits += size(taken);
        }
        if (digits < MIN_PHONE_DIGITS || (!area && !country && !isDialled(taken, digits, announced))) return;
        report.found(Detector.PHONE, start, afterExtension(end(taken - 1)));
    }

    private int afterExtension(int end) {
        int mark = text.is(end, Ascii.BLANK) ? end + 1 : end;
        if (!text.is(mark, Ascii.LETTER)) return end;
        int extension = text.has(mark, "x") ? mark + 1 : text.has(mark, "ext") ? mark + 3 : end;
        extension = text.skip(extension, Ascii.DOT | Ascii.BLANK, extension > end ? 2 : 0);
        return text.is(extension, Ascii.DIGIT) ? text.skip(extension, Ascii.DIGIT, 6) : end;
    }

    /** Tells a number without a country or a bracket from a count, a decimal, a date and two numbers side by side. */
    private boolean isDialled(int taken, int digits, boolean leadingZero) {
        if (taken == 1) return digits > MIN_PHONE_DIGITS;
        if (taken >= 3) {
            boolean date = (isYear(0) && isDayAndMonth(1)) || (isYear(2) && isDayAndMonth(0));
            return !date || (taken > 3 && text.at(end(3)) != ':');
        }
        int separator = text.at(end(0));
        if (size(0) > MIN_PHONE_DIGITS || (leadingZero && size(0) > 1)) return true;
        return separator == ' ' ? size(0) == size(1) || size(1) >= MIN_PHONE_DIGITS : separator != '.';
    }

    private boolean isDayAndMonth(int group) {
        return size(group) <= 2
                && size(group + 1) <= 2
                && Dates.isDayAndMonth(
                        Dates.value(text, start(group), end(group)),
                        Dates.value(text, start(group + 1), end(group + 1)));
    }

    private boolean isYear(int group) {
        return size(group) == 4 && Dates.isYear(text, start(group));
    }

    /** Takes two letters, two digits and the groups after them, which are four characters long or hold a digit. */
    void iban(int start) {
        boolean capitals = text.is(start, Ascii.UPPER) && text.is(start + 1, Ascii.UPPER);
        if (!capitals && text.is(start - 1, Ascii.ALNUM)) return;
        int chars = 0;
        int digits = 0;
        int end = start;
        for (int at = start; chars < MAX_IBAN_CHARS; ) {
            int groupEnd = text.skip(at, Ascii.ALNUM, MAX_IBAN_CHARS);
            int groupDigits = 0;
            for (int i = at; i < groupEnd; i++) groupDigits += text.is(i, Ascii.DIGIT) ? 1 : 0;
            boolean shortCode = groupEnd > at && groupEnd - at <= 4 && text.skip(at, Ascii.UPPER, 4) == groupEnd;
            if (groupDigits == 0 && !shortCode && (capitals || groupEnd - at != 4)) break;
            chars += groupEnd - at;
            digits += groupDigits;
            end = groupEnd;
            at = text.skip(end, Ascii.SPACE | Ascii.DASH | Ascii.DOT | Ascii.PLUS_SLASH, MAX_IBAN_GAP_BYTES);
        }
        if (chars >= MIN_IBAN_CHARS && digits >= MIN_IBAN_DIGITS) report.found(Detector.IBAN, start, end);
    }
}
