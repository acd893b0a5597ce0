package dev.sieve.cli.output;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** One line on a terminal that is drawn over and over: a bar, the rate and the time left. */
final class ProgressBar {
    private static final int BAR_CELLS = 24;
    private static final long REDRAW_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
    /** How much of the rate comes from the latest interval. */
    private static final double SMOOTHING = 0.2;

    private static final String ERASE_LINE = "\r\033[K";

    private final Terminal terminal;
    private final LongSupplier nanoClock;
    private long drawnAt;
    private long drawnBytes = -1;
    private double bytesPerSecond;
    private boolean visible;

    ProgressBar(Terminal terminal, LongSupplier nanoClock) {
        this.terminal = terminal;
        this.nanoClock = nanoClock;
    }

    void update(long doneBytes, long knownBytes) {
        long now = nanoClock.getAsLong();
        // The first report may hold a resumed part, and after a retry the count starts again.
        if (drawnBytes >= 0 && doneBytes >= drawnBytes) {
            if (now - drawnAt < REDRAW_NANOS) return;
            double latest = (doneBytes - drawnBytes) * 1e9 / (now - drawnAt);
            bytesPerSecond = bytesPerSecond == 0 ? latest : bytesPerSecond + SMOOTHING * (latest - bytesPerSecond);
            terminal.status(ERASE_LINE + line(doneBytes, knownBytes));
            visible = true;
        }
        drawnAt = now;
        drawnBytes = doneBytes;
    }

    void erase() {
        if (visible) terminal.status(ERASE_LINE);
        visible = false;
    }

    private String line(long doneBytes, long knownBytes) {
        String rate = Units.size((long) bytesPerSecond) + "/s";
        if (doneBytes >= knownBytes) return Units.size(doneBytes) + "  " + rate; // As for a stream, which has no size.
        int cells = (int) ((double) BAR_CELLS * doneBytes / knownBytes);
        long secondsLeft = (long) Math.ceil((knownBytes - doneBytes) / Math.max(1, bytesPerSecond));
        return "[" + "#".repeat(cells) + "-".repeat(BAR_CELLS - cells) + "] " + Units.share(doneBytes, knownBytes)
                + " of " + Units.size(knownBytes) + "  " + rate + "  " + Units.time(Duration.ofSeconds(secondsLeft))
                + " left";
    }
}
