package dev.sieve.bench.thesis;

import java.util.List;

/** What Lim (2011) found, at 100 Mbit/s on a Core 2 Duo. */
final class Published {
    private record Figure(Suite suite, Setting setting, Timing timing, String files, int extraMillis, double percent) {}

    private static final List<Figure> IMPROVEMENTS = List.of(
            new Figure(Suite.SHARE, Setting.DES, Timing.RESPONSE, "1MB-10", 0, 67),
            new Figure(Suite.SHARE, Setting.DES, Timing.RESPONSE, "10MB-10", 0, 68),
            new Figure(Suite.SHARE, Setting.DES, Timing.RESPONSE, "1MB-90", 0, 7),
            new Figure(Suite.SHARE, Setting.DES, Timing.RESPONSE, "10MB-90", 0, 8),
            new Figure(Suite.SHARE, Setting.DES, Timing.TOTAL, "1MB-10", 0, 18),
            new Figure(Suite.SHARE, Setting.DES, Timing.TOTAL, "10MB-10", 0, 54),
            new Figure(Suite.SHARE, Setting.DES, Timing.TOTAL, "1MB-90", 0, 0.8),
            new Figure(Suite.SHARE, Setting.DES, Timing.TOTAL, "10MB-90", 0, 6),
            new Figure(Suite.SIZE, Setting.DES, Timing.TOTAL, "1MB-10", 0, 18),
            new Figure(Suite.SIZE, Setting.DES, Timing.TOTAL, "10MB-10", 0, 54),
            new Figure(Suite.CIPHER, Setting.DES, Timing.RESPONSE, "1MB-10", 0, 67),
            new Figure(Suite.CIPHER, Setting.DES, Timing.RESPONSE, "10MB-10", 0, 68),
            new Figure(Suite.CIPHER, Setting.AES, Timing.RESPONSE, "1MB-10", 0, 30),
            new Figure(Suite.SLOW, Setting.DES, Timing.RESPONSE, "1MB-10", 0, 8),
            new Figure(Suite.SLOW, Setting.DES, Timing.RESPONSE, "1MB-10", 500, 49));

    private Published() {}

    /** Returns the published improvement in percent, or NaN if the text gives none for this point. */
    static double improvement(Suite suite, Setting setting, Timing timing, Point point) {
        return IMPROVEMENTS.stream()
                .filter(figure -> figure.suite() == suite && figure.setting() == setting && figure.timing() == timing)
                .filter(figure -> figure.files().equals(point.arm().filesLabel()))
                .filter(figure -> figure.extraMillis() == point.extraMillis())
                .mapToDouble(Figure::percent)
                .findFirst()
                .orElse(Double.NaN);
    }

    static String finding(Suite suite) {
        return switch (suite) {
            case SHARE -> "sieving breaks even near P = 0.95";
            case SIZE -> "the gain in total time grows with the file, as connecting counts for less";
            case CIPHER -> "with AES the gain at P = 0.1 falls to about 30%";
            case SLOW -> "a slow link hides the gain, and a slow client brings it back";
            case CHANNELS -> "two channels are best, once 2 MB or more is secure";
            case SPLITS -> "ES wins above P = 0.6";
            case BATCH -> "BES and BSS tie, and BFS is near one channel";
            case UNEQUAL -> "nothing; the thesis left this open";
        };
    }
}
