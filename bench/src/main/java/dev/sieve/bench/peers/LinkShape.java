package dev.sieve.bench.peers;

import dev.sieve.bench.report.Table;
import java.io.IOException;

/** A link's round trip, its rate in each direction, and the share of packets that it loses at random. */
record LinkShape(int roundTripMillis, int megabits, double lossPercent) {
    LinkShape {
        if (roundTripMillis < 1
                || roundTripMillis > 2000
                || megabits < 1
                || megabits > 10_000
                || !(lossPercent >= 0 && lossPercent <= 10)) {
            throw new IllegalArgumentException("give 1 to 2000 ms, 1 to 10000 Mbit/s, and a loss of 0 to 10 percent");
        }
    }

    static LinkShape fromOption(String option, String text) throws IOException {
        try {
            return parse(text);
        } catch (IllegalArgumentException e) {
            throw new IOException("cannot use " + option + "; " + e.getMessage(), e);
        }
    }

    /** Reads MS:MBIT or MS:MBIT:LOSS. */
    static LinkShape parse(String text) {
        if (!text.matches("\\d{1,9}:\\d{1,9}(:\\d+(\\.\\d+)?)?")) {
            throw new IllegalArgumentException("write MS:MBIT or MS:MBIT:LOSS, as in 100:1000:0.1");
        }
        String[] fields = (text + ":0").split(":", -1);
        return new LinkShape(Integer.parseInt(fields[0]), Integer.parseInt(fields[1]), Double.parseDouble(fields[2]));
    }

    @Override
    public String toString() {
        return roundTripMillis + "ms-" + megabits + "mbit-" + Table.shown(lossPercent) + "loss";
    }
}
