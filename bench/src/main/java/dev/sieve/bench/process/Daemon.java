package dev.sieve.bench.process;

import dev.sieve.bench.Cleanup;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A server of ours that listens on loopback, or at the far end of a link of ours. */
public final class Daemon implements Closeable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final long POLL_NANOS = 5_000_000;

    private final ProcessBuilder program;
    private final Path log;
    private final Process process;
    private final int port;

    /** Starts it, and waits until it listens. */
    public Daemon(ProcessBuilder program, int port, Path log) throws IOException {
        this.program = program;
        this.port = port;
        this.log = log;
        process = Programs.start(program, log);
        Cleanup.register(this);
        try {
            await(this::listens, "does not listen");
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    /**
     * Returns a port for a server that sets SO_REUSEADDR. A connection is left on it in TIME_WAIT, so that for a minute
     * Linux gives it to nobody who asks for a free one, and whose listening would pass for that of our server.
     */
    public static int freePort() throws IOException {
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Socket client = new Socket(listener.getInetAddress(), listener.getLocalPort())) {
            listener.accept().close(); // The end that closes first is the one that waits.
            return client.getPort();
        }
    }

    public int port() {
        return port;
    }

    /** Waits until it has printed something, and returns the first group of the match. */
    public String awaitOutput(Pattern pattern) throws IOException {
        Matcher output = pattern.matcher("");
        await(() -> output.reset(read(log)).find(), "does not print " + pattern);
        return output.group(1);
    }

    /** Waits until the processes that it forked for a client are gone, and returns the CPU time of all so far. */
    public double settledCpuSeconds() throws IOException {
        await(() -> process.children().findAny().isEmpty(), "keeps a child");
        return ProcessTree.cpuSeconds(process);
    }

    /** Returns the peak since it started, with that of the processes that it has now. */
    public long peakKibibytes() {
        return ProcessTree.peakKibibytes(Stream.concat(Stream.of(process.toHandle()), process.descendants()));
    }

    /** Asks the kernel, since a trial connection would count as a client. */
    private boolean listens() {
        Pattern listening = Pattern.compile(String.format(":%04X 0+:0000 0A ", port));
        for (String table : List.of("tcp", "tcp6")) {
            try {
                // The process's own tables, since it may be in another network namespace.
                if (listening
                        .matcher(Files.readString(Path.of("/proc/" + process.pid(), "net", table)))
                        .find()) return true;
            } catch (IOException gone) {
                // It has ended, which the caller reports, or the kernel has no IPv6.
            }
        }
        return false;
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void await(BooleanSupplier condition, String otherwise) throws IOException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (process.isAlive() && !condition.getAsBoolean()) {
            if (System.nanoTime() > deadline) throw Programs.failure(program, otherwise, log);
            LockSupport.parkNanos(POLL_NANOS);
        }
        if (!process.isAlive()) throw Programs.failure(program, "ended", log);
    }

    @Override
    public void close() {
        Cleanup.forget(this);
        ProcessTree.stop(process);
    }
}
