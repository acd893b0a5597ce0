package dev.sieve.policy.internal.find;

import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Lanes;
import dev.sieve.policy.internal.text.Text;
import java.util.EnumSet;
import java.util.Set;

/**
 * Runs the detectors whose matches hold a digit, a colon or an @. One pass finds those bytes, and a matcher
 * looks a bounded way around each, so the time is linear and ordinary words cost next to nothing.
 */
final class Shapes implements Finder {
    /** Hears of a find, whether or not its detector was asked for. */
    interface Report {
        void found(Detector detector, int from, int to);
    }

    private static final long ZEROS = 0x3030303030303030L;
    private static final int MAC_BYTES = 17;
    private static final int DOTTED_MAC_BYTES = 14;

    private final Set<Detector> wanted;

    Shapes(Set<Detector> wanted) {
        this.wanted = EnumSet.copyOf(wanted);
    }

    @Override
    public void find(Text text, Sink sink) {
        Report report = (detector, from, to) -> {
            if (wanted.contains(detector)) sink.found(detector.rule(), from, to);
        };
        if (wanted.contains(Detector.MAC)) groupedMacs(text, report);
        Numbers numbers = new Numbers(text, report);

        int colonsSeenTo = text.from;
        for (int at = nextTrigger(text, text.from); at < text.to; at = nextTrigger(text, at)) {
            int trigger = text.bytes[at];
            if (trigger == '@') Addresses.email(text, at, report);
            else if (trigger == ':') {

                if (at >= colonsSeenTo) colonsSeenTo = Addresses.withColons(text, at, report);
            } else at = numbers.examine(at) - 1;
            at++;
        }
    }

    /** Returns the index of the next digit, colon or @. The colon follows 9 in ASCII. */
    private static int nextTrigger(Text text, int at) {
        byte[] bytes = text.bytes;
        for (int to = text.to - Long.BYTES; at <= to; at += Long.BYTES) {
            long word = Lanes.load(bytes, at);
            long found = Lanes.below(word ^ ZEROS, ':' + 1 - '0') | Lanes.equalTo(word, '@');
            if (found != 0) return at + Lanes.first(found);
        }
        while (at < text.to && bytes[at] != '@' && (bytes[at] < '0' || bytes[at] > ':')) at++;
        return at;
    }

    /** Looks for two dots or hyphens at the distance that a MAC address has them. */
    private static void groupedMacs(Text text, Report report) {
        byte[] bytes = text.bytes;
        for (int at = text.from; at < text.to; at++) {
            for (int to = text.to - 2 * Long.BYTES; at <= to; at += Long.BYTES) {
                long word = Lanes.load(bytes, at);
                long found = (Lanes.equalTo(word, '.') & Lanes.equalTo(Lanes.load(bytes, at + 5), '.'))
                        | (Lanes.equalTo(word, '-') & Lanes.equalTo(Lanes.load(bytes, at + 3), '-'));
                if (found == 0) continue;
                at += Lanes.first(found);
                break;
            }
            if (text.at(at) == '.') groupedMac(text, at - 4, 4, DOTTED_MAC_BYTES, report);
            else if (text.at(at) == '-') groupedMac(text, at - 2, 2, MAC_BYTES, report);
        }
    }

    private static void groupedMac(Text text, int start, int groupDigits, int length, Report report) {
        int separator = text.at(start + groupDigits);
        if (text.at(start + 2 * groupDigits + 1) != separator) return;
        for (int i = 0; i < length; i++) {
            boolean between = i % (groupDigits + 1) == groupDigits;
            if (between ? text.at(start + i) != separator : !text.is(start + i, Ascii.HEX)) return;
        }
        report.found(Detector.MAC, start, start + length);
    }
}
