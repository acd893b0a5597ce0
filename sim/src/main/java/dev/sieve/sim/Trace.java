package dev.sieve.sim;

import dev.sieve.SieveException;
import java.nio.file.Path;
import java.util.function.LongSupplier;

/** Recorded arrivals. Run at another rate than its own, a trace is stretched or squeezed in time. */
public final class Trace extends Arrivals {
    private final long[] nanos;
    private final double[] megabytesBefore;

    /**
     * @param nanos the arrival times in order, the first of them 0
     * @param megabytesBefore the running total of the sizes, one longer than {@code nanos}; empty without sizes
     */
    Trace(long[] nanos, double[] megabytesBefore) {
        this.nanos = nanos;
        this.megabytesBefore = megabytesBefore;
    }

    /** Reads a CSV file of times and, optionally, sizes: at most 32 MiB and a million rows. */
    public static Trace read(Path file) throws SieveException {
        return new TraceReader(InputText.read(file)).read();
    }

    public int requests() {
        return nanos.length;
    }

    /** Returns the recorded number of requests a second: the inverse of the mean gap. */
    public double rate() {
        return (nanos.length - 1) * VirtualTime.NANOS_PER_SECOND / nanos[nanos.length - 1];
    }

    /** Says whether sizes were recorded. Without them, each file has {@link Service#fileMegabytes()}. */
    public boolean hasSizes() {
        return megabytesBefore.length > 0;
    }

    @Override
    LongSupplier times(double rate, long seed) {
        double stretch = rate() / rate;
        return new LongSupplier() {
            private int next;
            private long time;

            @Override
            public long getAsLong() {
                if (next > 0) time += VirtualTime.checked(Math.round((nanos[next] - nanos[next - 1]) * stretch));
                next++;
                return time;
            }
        };
    }

    @Override
    double megabytes(int first, int count, double usual) {
        return hasSizes() ? megabytesBefore[first + count] - megabytesBefore[first] : count * usual;
    }
}
