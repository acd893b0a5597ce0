package dev.sieve.bench.thesis;

import static java.util.Objects.requireNonNull;

import dev.sieve.TransferReport;
import dev.sieve.bench.Readings;
import dev.sieve.bench.Texts;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.openjdk.jmh.results.RunResult;

/** What the client says of each transfer, as {@link Readings}. */
final class Transfers {
    private static final String SECURE = "secure";
    private static final String NEGOTIATED = "negotiated";

    private Transfers() {}

    static void add(Arm arm, TransferReport report) {
        Readings.add(arm + " " + Timing.RESPONSE, report.responseTime().toNanos() / 1e6, "ms");
        Readings.add(arm + " " + Timing.TOTAL, report.totalTime().toNanos() / 1e6, "ms");
        Readings.add(arm + " " + SECURE, (double) report.secureBytes() / Texts.MEGABYTE, "MB");
    }

    /** A result is a number, so the name travels as its label. */
    static void addCipherSuite(String name) {
        Readings.add(name, 1, NEGOTIATED);
    }

    static String cipherSuite(RunResult result) {
        return result.getSecondaryResults().keySet().stream()
                .filter(label -> NEGOTIATED.equals(
                        requireNonNull(result.getSecondaryResults().get(label)).getScoreUnit()))
                .collect(Collectors.joining(", "));
    }

    /** Returns an arm's time in each round. A slow client's work is added afterwards, as the thesis did by sleeping. */
    static double[] millis(RunResult result, Arm arm, Timing timing, int extraMillis) {
        double[] millis = Readings.of(result, arm + " " + timing);
        double[] secureMegabytes = Readings.of(result, arm + " " + SECURE);
        Arrays.setAll(millis, round -> millis[round] + extraMillis * secureMegabytes[round]);
        return millis;
    }
}
