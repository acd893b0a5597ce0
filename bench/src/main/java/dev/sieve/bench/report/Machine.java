package dev.sieve.bench.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Says where a figure was measured. */
public final class Machine {
    private static final Path CPUS = Path.of("/proc/cpuinfo");

    private Machine() {}

    public static String describe() throws IOException {
        String model = System.getProperty("os.arch");
        if (Files.isReadable(CPUS)) {
            Matcher name = Pattern.compile("model name\\s*: (.*)").matcher(Files.readString(CPUS));
            if (name.find()) model = name.group(1);
        }
        return String.format(
                Locale.ROOT,
                "%s, %d cores, %s %s, Java %s",
                model,
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("os.name"),
                System.getProperty("os.version"),
                System.getProperty("java.version"));
    }
}
