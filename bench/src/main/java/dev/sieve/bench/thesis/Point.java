package dev.sieve.bench.thesis;

/**
 * An arm's place in a plot.
 *
 * @param extraMillis a slow client's extra processing for each megabyte that travels inside TLS
 */
record Point(String panel, String line, double x, Arm arm, int extraMillis) {
    Point(String line, double x, Arm arm) {
        this("", line, x, arm, 0);
    }
}
