package dev.sieve.policy.internal.find;

import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Text;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;

/**
 * Runs the detectors whose matches hold a digit, a colon, a hyphen or an @. One pass finds those bytes, and a matcher
 * looks a bounded way around each, so the time is linear and ordinary words cost next to nothing.
 */
final class Shapes implements Finder {
    /** Hears of a find, whether or not its detector was asked for. */
    interface Report {
        void found(Detector detector, int from, int to);
    }

    private static final int MAC_BYTES = 17;
    private static final int DOTTED_MAC_BYTES = 14;

    private final Set<Detector> wanted;
    private final boolean[] triggers = new boolean[256];

    Shapes(Set<Detector> wanted) {
        this.wanted = EnumSet.copyOf(wanted);
        Arrays.fill(triggers, '0', '9' + 1, true);
        triggers[':'] = true;
        triggers['@'] = wanted.contains(Detector.EMAIL);
        triggers['-'] = wanted.contains(Detector.MAC);
        triggers['.'] = wanted.contains(Detector.MAC);
    }

    @Override
    public void find(Text text, Sink sink) {
        Report report = (detector, from, to) -> {
            if (wanted.contains(detector)) sink.found(detector.rule(), from, to);
        };
        Numbers numbers = new Numbers(text, report);
        int colonsSeenTo = text.from;
        for (int at = nextTrigger(text, text.from); at < text.to; at = nextTrigger(text, at)) {
            int trigger = text.bytes[at];
            if (trigger == '@') Addresses.email(text, at, report);
            else if (trigger == '.') groupedMac(text, at - 4, 4, DOTTED_MAC_BYTES, report);
            else if (trigger == '-') groupedMac(text, at - 2, 2, MAC_BYTES, report);
            else if (trigger == ':') {
                Addresses.urlCredentials(text, at, report);
                if (at >= colonsSeenTo) colonsSeenTo = Addresses.withColons(text, at, report);
            } else {
                int end = text.skip(at + 1, Ascii.DIGIT);
                numbers.examine(at, end);
                at = end - 1;
            }
            at++;
        }
    }

    private int nextTrigger(Text text, int at) {
        byte[] bytes = text.bytes;
        boolean[] stops = triggers;
        for (int to = text.to; at < to; at++) {
            if (stops[bytes[at] & 0xff]) break;
        }
        return at;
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
