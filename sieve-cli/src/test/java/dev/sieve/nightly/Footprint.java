package dev.sieve.nightly;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a JVM on this machine holds. */
record Footprint(long descriptors, long liveHeapKib, long residentKib) {
    static Footprint of(long pid) throws Exception {
        // A histogram collects the garbage first. Asking for one opens a socket, so descriptors are counted after it.
        String histogram =
                Programs.run(Path.of(System.getProperty("java.home"), "bin", "jcmd"), pid, "GC.class_histogram");
        String status = Files.readString(Path.of("/proc/" + pid + "/status"));
        return new Footprint(
                descriptors(pid), find("Total +\\d+ +(\\d+)", histogram) / 1024, find("VmRSS:\\s+(\\d+)", status));
    }

    static long descriptors(long pid) throws IOException {
        try (Stream<Path> open = Files.list(Path.of("/proc/" + pid + "/fd"))) {
            return open.count();
        }
    }

    private static long find(String pattern, String text) {
        return Long.parseLong(Pattern.compile(pattern)
                .matcher(text)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
    }
}
