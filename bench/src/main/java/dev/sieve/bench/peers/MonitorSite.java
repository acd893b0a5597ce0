package dev.sieve.bench.peers;

import static dev.sieve.bench.process.Programs.words;

import dev.sieve.bench.Scratch;
import dev.sieve.bench.process.Daemon;
import dev.sieve.bench.process.ProcessTree;
import dev.sieve.bench.process.Programs;
import dev.sieve.bench.process.Usage;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A server with an audit log, one marked text to send to it, and the monitors that watch. */
final class MonitorSite implements Closeable {
    static final String SOURCES = "sources";

    private static final Pattern DOCUMENT = Pattern.compile("\"clearSha256\":\"(\\w+)\",\"bytes\":(\\d+)");

    /** What tcpdump is given to start, and to write out its buffer. */
    private static final Duration CAPTURE_PAUSE = Duration.ofMillis(1500);

    /** CPU time and memory are the monitor's if there is one. */
    record Run(double seconds, double cpuSeconds, long peakKibibytes, long viewBytes) {}

    private final Site site;
    private final List<String> marking;
    private final Path launcher;
    private final Daemon server;
    private @Nullable Daemon relay;

    MonitorSite(Site site, List<String> marking) throws IOException {
        this.site = site;
        this.marking = marking;
        launcher = site.launcher(Service.SIEVE);
        int port = Daemon.freePort();
        List<String> serve = Service.SIEVE.prepare(site, port);
        serve.addAll(words("--audit-log audit.log"));
        server = new Daemon(site.program(serve), port, site.file("server.log"));
        Files.createDirectory(site.file("views"));
    }

    Run send(boolean inspectable) throws IOException {
        double before = server.settledCpuSeconds();
        Run client = send(server.port(), inspectable ? List.of("--inspectable") : List.of());
        return new Run(client.seconds, client.cpuSeconds + server.settledCpuSeconds() - before, 0, 0);
    }

    Run relay() throws IOException {
        if (relay == null) {
            int port = Daemon.freePort();
            List<String> command = words(
                    "%s monitor --listen %s --forward %s --out views --json",
                    launcher, "127.0.0.1:" + port, "127.0.0.1:" + server.port());
            relay = new Daemon(inSmallHeap(command), port, site.file("relay.log"));
        }
        double before = relay.settledCpuSeconds();
        double seconds = send(relay.port(), List.of("--inspectable")).seconds;
        long bytes = verifyView(Files.readString(site.file("relay.log")));
        return new Run(seconds, relay.settledCpuSeconds() - before, relay.peakKibibytes(), bytes);
    }

    /** Records a send on the server's port alone, slowly enough that no packet is dropped. */
    void capture() throws IOException {
        List<String> command = words(
                "tcpdump -i lo -B 262144 -U -Z %s -w capture.pcap %s",
                System.getProperty("user.name"), "tcp port " + server.port());
        Process tcpdump = Programs.start(site.program(command), site.file("tcpdump.log"));
        try {
            LockSupport.parkNanos(CAPTURE_PAUSE.toNanos());
            if (!tcpdump.isAlive()) throw Programs.failure(site.program(command), "ended", site.file("tcpdump.log"));
            send(server.port(), words("--inspectable --plain-channels 3 --bwlimit 125M"));
            LockSupport.parkNanos(CAPTURE_PAUSE.toNanos());
        } finally {
            ProcessTree.stop(tcpdump);
        }
    }

    Run readCapture() throws IOException {
        Run run = run(words("%s monitor --pcap capture.pcap --out views --json", launcher), true);
        return new Run(
                run.seconds, run.cpuSeconds, run.peakKibibytes, verifyView(Files.readString(site.file("run.log"))));
    }

    private Run send(int port, List<String> flags) throws IOException {
        List<String> command =
                words("%s send --keys keys/client.p12 %s %s", launcher, SOURCES, "sieve://127.0.0.1:" + port + "/");
        command.addAll(marking);
        command.addAll(flags);
        Run run = run(command, false);
        site.verify(site.file(SOURCES));
        Scratch.empty(site.inbox());
        return run;
    }

    private Run run(List<String> command, boolean smallHeap) throws IOException {
        List<String> timed = Usage.recorded(command, site.file("usage"));
        long start = System.nanoTime();
        Programs.run(smallHeap ? inSmallHeap(timed) : site.program(timed), site.file("run.log"));
        double seconds = (System.nanoTime() - start) / 1e9;
        Usage usage = Usage.read(site.file("usage"));
        return new Run(seconds, usage.cpuSeconds(), usage.peakKibibytes(), 0);
    }

    private ProcessBuilder inSmallHeap(List<String> command) {
        return Service.SIEVE_IN_SMALL_HEAP.configure(site.program(command));
    }

    /** Returns the length of the last view in a monitor's events, which must be one that the server received. */
    private long verifyView(String events) throws IOException {
        Matcher document =
                DOCUMENT.matcher(events.substring(Math.max(0, events.lastIndexOf("{\"event\":\"document\""))));
        if (!document.find() || !Files.readString(site.file("audit.log")).contains(document.group(1)))
            throw new IOException("the monitor did not see what the server received: " + events);
        Scratch.empty(site.file("views"));
        return Long.parseLong(document.group(2));
    }

    @Override
    public void close() {
        if (relay != null) relay.close();
        server.close();
    }
}
