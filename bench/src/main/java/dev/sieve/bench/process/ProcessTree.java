package dev.sieve.bench.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a process and those under it use, from proc(5). */
public final class ProcessTree {
    private static final Pattern PEAK = Pattern.compile("VmHWM:\\s*(\\d+) kB");
    private static final double TICKS_A_SECOND = 100;
    private static final int STOP_WAIT_SECONDS = 10;

    private ProcessTree() {}

    /** Returns the user and system time of a process and of the children that it has reaped. */
    public static double cpuSeconds(Process process) throws IOException {
        String stat = Files.readString(Path.of("/proc/" + process.pid() + "/stat"));
        List<String> fields = List.of(stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1));
        // utime, stime, cutime and cstime are fields 14 to 17, and this list starts at field 3.
        return fields.subList(11, 15).stream().mapToLong(Long::parseLong).sum() / TICKS_A_SECOND;
    }

    /** Returns the sum of the peaks of resident memory. Pages that the processes share count for each. */
    public static long peakKibibytes(Stream<ProcessHandle> processes) {
        return processes.mapToLong(ProcessTree::peakKibibytes).sum();
    }

    private static long peakKibibytes(ProcessHandle process) {
        try {
            Matcher peak = PEAK.matcher(Files.readString(Path.of("/proc/" + process.pid() + "/status")));
            return peak.find() ? Long.parseLong(peak.group(1)) : 0;
        } catch (IOException ended) {
            return 0;
        }
    }

    public static void stop(Process process) {
        if (!process.isAlive()) return;
        List<ProcessHandle> under = process.descendants().toList();
        process.destroy();
        under.forEach(ProcessHandle::destroyForcibly);
        try {
            process.waitFor(STOP_WAIT_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        process.destroyForcibly();
    }
}
