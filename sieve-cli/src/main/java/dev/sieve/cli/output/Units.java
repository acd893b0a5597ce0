package dev.sieve.cli.output;

import java.time.Duration;
import java.util.List;

/** Sizes, shares and times for people. */
public final class Units {
    private static final List<String> SIZES = List.of("KiB", "MiB", "GiB", "TiB", "PiB", "EiB");
    private static final int STEP = 1024;

    private Units() {}

    public static String size(long bytes) {
        if (bytes < STEP) return bytes + " B";
        double value = (double) bytes / STEP;
        int unit = 0;
        for (; value >= STEP - 0.05; unit++) value /= STEP;
        return tenths(value) + " " + SIZES.get(unit);
    }

    /** Never rounds to none or all, since that is what a reader checks. */
    public static String share(long part, long whole) {
        return percent(part, whole) + "%";
    }

    private static long percent(long part, long whole) {
        if (part == 0) return 0;
        return part == whole ? 100 : Math.max(1, Math.min(99, Math.round(100.0 * part / whole)));
    }

    public static String time(Duration time) {
        long seconds = time.toSeconds();
        if (seconds < 1) return time.toMillis() + " ms";
        if (seconds < 60) return tenths(time.toMillis() / 1000.0) + " s";
        if (seconds < 3600) return seconds / 60 + " min " + seconds % 60 + " s";
        return seconds / 3600 + " h " + seconds / 60 % 60 + " min";
    }

    public static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    /** Says how content was divided. */
    public static String division(long secureBytes, long plainBytes) {
        long all = secureBytes + plainBytes;
        return size(secureBytes) + " encrypted (" + share(secureBytes, all) + "), " + size(plainBytes) + " clear ("
                + (all == 0 ? 0 : 100 - percent(secureBytes, all)) + "%)";
    }

    private static String tenths(double value) {
        long tenths = Math.round(10 * value);
        return tenths / 10 + "." + tenths % 10;
    }
}
