package dev.sieve.bench.peers;

import dev.sieve.bench.Texts;
import dev.sieve.bench.process.Daemon;
import dev.sieve.bench.process.ProcessTree;
import dev.sieve.bench.process.Programs;
import dev.sieve.bench.process.Usage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What one verified copy took.
 *
 * @param warmUp whether it was the first, whose time does not count and whose processes were watched for memory
 * @param clearBytes what Sieve said it sent clear, in a warm-up; otherwise 0
 */
record Copy(
        Tool tool,
        boolean warmUp,
        double seconds,
        double clientCpuSeconds,
        double serverCpuSeconds,
        long clientKibibytes,
        long serverKibibytes,
        long clearBytes) {
    private static final long WATCH_NANOS = 5_000_000;
    private static final Pattern CLEAR = Pattern.compile("\"event\":\"summary\".*?\"plainBytes\":(\\d+)");

    /** Copies {@code source} into the site's inbox. */
    static Copy measure(Site site, Tool tool, Path source, boolean warmUp) throws IOException {
        Daemon server = site.daemon(tool.service());
        List<String> command = Usage.recorded(tool.command(site, server.port(), source), site.file("usage"));
        if (warmUp && tool.service().isSieve()) command.add("--json");
        ProcessBuilder client =
                tool.service().configure(site.program(site.network().atClient(command)));
        AtomicLong clientPeak = new AtomicLong();
        AtomicLong serverPeak = new AtomicLong();

        double cpuBefore = server.settledCpuSeconds();
        long start = System.nanoTime();
        String output = Programs.run(client, site.file("client.log"), time -> {
            // Watching takes CPU time from what is watched, so a timed copy goes without it.
            while (warmUp && time.isAlive()) {
                clientPeak.accumulateAndGet(ProcessTree.peakKibibytes(time.descendants()), Math::max);
                serverPeak.accumulateAndGet(server.peakKibibytes(), Math::max);
                LockSupport.parkNanos(WATCH_NANOS);
            }
        });
        double seconds = (System.nanoTime() - start) / 1e9;
        double serverCpu = server.settledCpuSeconds() - cpuBefore;

        site.verify(source);
        Usage usage = Usage.read(site.file("usage"));
        Matcher clear = CLEAR.matcher(output);
        return new Copy(
                tool,
                warmUp,
                seconds,
                usage.cpuSeconds(),
                serverCpu,
                Math.max(clientPeak.get(), usage.peakKibibytes()),
                Math.max(serverPeak.get(), server.peakKibibytes()),
                clear.find() ? Long.parseLong(clear.group(1)) : 0);
    }

    double clientMegabytes() {
        return clientKibibytes * 1024.0 / Texts.MEGABYTE;
    }

    double serverMegabytes() {
        return serverKibibytes * 1024.0 / Texts.MEGABYTE;
    }
}
