package dev.sieve.bench.process;

import static dev.sieve.bench.process.Programs.words;

import dev.sieve.internal.os.Platform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** CPU time and peak resident memory, as getrusage(2) counts them. */
public record Usage(double userSeconds, double systemSeconds, long peakKibibytes) {
    private static final int RUSAGE_SELF = 0;
    private static final int RUSAGE_CHILDREN = -1;
    private static final int RUSAGE_LONGS = 18;

    /** Returns a command under GNU time, which leaves in a file what {@link #read} takes. */
    public static List<String> recorded(List<String> command, Path file) {
        List<String> timed = words("time -o %s -f %s", file, "%U %S %M");
        timed.addAll(command);
        return timed;
    }

    public static Usage read(Path file) throws IOException {
        String[] fields = Files.readString(file).strip().split(" ", -1);
        return new Usage(Double.parseDouble(fields[0]), Double.parseDouble(fields[1]), Long.parseLong(fields[2]));
    }

    public static Usage ofThisProcess() throws IOException {
        return of(RUSAGE_SELF);
    }

    /** Counts those that have ended. */
    public static Usage ofChildren() throws IOException {
        return of(RUSAGE_CHILDREN);
    }

    private static Usage of(int who) throws IOException {
        long[] fields = new long[RUSAGE_LONGS];
        if (!Libc.BOUND || Libc.getrusage(who, fields) != 0) throw new IOException("measuring needs a 64-bit Linux");
        return new Usage(fields[0] + fields[1] / 1e6, fields[2] + fields[3] / 1e6, fields[4]);
    }

    public double cpuSeconds() {
        return userSeconds + systemSeconds;
    }

    public Usage since(Usage before) {
        return new Usage(userSeconds - before.userSeconds, systemSeconds - before.systemSeconds, peakKibibytes);
    }

    private static final class Libc {
        static final boolean BOUND = Platform.bind(Libc.class, List.of("c"));

        static native int getrusage(int who, long[] usage);
    }
}
