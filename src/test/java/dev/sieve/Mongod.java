package dev.sieve;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A real MongoDB server on loopback, with its data in a temporary folder. A test that asks for one skips without it. */
public final class Mongod implements AutoCloseable {
    private static final AtomicInteger DATABASES = new AtomicInteger();
    private static Mongod shared;

    private final Path folder;
    private final ReservedPort reserved;
    private final List<String> flags;
    private Process process;

    private Mongod(List<String> flags) throws IOException {
        assumeInstalled("mongod");
        this.flags = flags;
        folder = Files.createTempDirectory("sieve-mongod");
        reserved = new ReservedPort();
    }

    /** Returns the one that all tests of this JVM share, and that ends with it. Do not stop it. */
    public static synchronized Mongod shared() throws IOException, InterruptedException {
        if (shared == null) {
            shared = start();
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }

    /** Starts one that the caller closes, and waits until it listens. */
    public static Mongod start(String... flags) throws IOException, InterruptedException {
        Mongod server = new Mongod(List.of(flags));
        try {
            server.restart();
        } catch (IOException | InterruptedException e) {
            server.close();
            throw e;
        }
        return server;
    }

    public static void assumeInstalled(String program) {
        String[] path = System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1);
        assumeTrue(
                Stream.of(path).anyMatch(each -> Files.isExecutable(Path.of(each, program))),
                program + " is not on PATH; .ci/run installs it");
    }

    public String address() {
        return "127.0.0.1:" + reserved.number();
    }

    /** Returns the URI of a database that no test has used. */
    public String newDatabase() {
        return "mongodb://" + address() + "/test" + DATABASES.incrementAndGet();
    }

    /** Starts it again after a kill, with its data and its port. */
    public void restart() throws IOException, InterruptedException {
        Path log = folder.resolve("log");
        List<String> command = new ArrayList<>(List.of("mongod", "--bind_ip", "127.0.0.1", "--nounixsocket"));
        command.addAll(List.of("--port", String.valueOf(reserved.number()), "--dbpath", folder.toString()));
        command.addAll(List.of("--wiredTigerCacheSizeGB", "0.25"));
        command.addAll(List.of("--setParameter", "diagnosticDataCollectionEnabled=false"));
        command.addAll(flags);
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
        while (!new String(Files.readAllBytes(log), ISO_8859_1).contains("Waiting for connections")) {
            if (!process.isAlive() || System.nanoTime() > deadline) {
                throw new IOException("mongod did not start: " + Files.readString(log));
            }
            Thread.sleep(20);
        }
    }

    /** Sends SIGKILL, and waits until it is gone. */
    public void kill() {
        if (process != null) process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        kill();
        try (reserved;
                Stream<Path> all = Files.walk(folder)) {
            for (Path path : all.sorted(Comparator.reverseOrder()).toList()) Files.delete(path);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
