package dev.sieve;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A real S3 server on loopback with one bucket, which all tests of a JVM share. A test that asks for it skips without it. */
public final class SeaweedFs {
    public static final String BUCKET = "tests";

    private static final List<String> SERVICES = List.of("s3", "master", "volume", "filer");
    private static final AtomicInteger PREFIXES = new AtomicInteger();
    private static SeaweedFs shared;

    private final Path folder = Files.createTempDirectory("sieve-weed");
    private final List<ReservedPort> ports = new ArrayList<>();
    private final String secret = UUID.randomUUID().toString();
    private final Process process;

    private SeaweedFs() throws IOException {
        Path users = Files.writeString(folder.resolve("users.json"), """
                {"identities": [{"name": "test", "credentials": [{"accessKey": "test", "secretKey": "%s"}],
                  "actions": ["Admin", "Read", "Write", "List"]}]}""".formatted(secret));
        List<String> command = new ArrayList<>(List.of("weed", "-logtostderr", "server", "-dir=" + folder, "-s3"));
        command.addAll(List.of("-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-s3.port.iceberg=0"));
        command.addAll(List.of("-s3.config=" + users, "-master.volumeSizeLimitMB=100", "-volume.max=20"));
        command.add("-master.peers=none"); // An election would take ten seconds.
        for (String service : List.of("s3", "filer"))
            command.add("-" + service + ".localSocket=" + folder.resolve(service));
        for (String service : SERVICES) {
            for (String flag : List.of(".port=", ".port.grpc=")) {
                ports.add(new ReservedPort());
                command.add("-" + service + flag + ports.get(ports.size() - 1).number());
            }
        }
        ProcessBuilder weed = new ProcessBuilder(command);
        weed.environment().keySet().removeIf(name -> name.startsWith("AWS_")); // It would take them for its own keys.
        weed.environment().put("WEED_MASTER_VOLUME_GROWTH_COPY_1", "1"); // A second volume would come 12 seconds later.
        process = weed.directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
    }

    public static synchronized SeaweedFs shared() throws IOException, InterruptedException {
        if (shared == null) {
            Mongod.assumeInstalled("weed");
            Mongod.assumeInstalled("rclone");
            SeaweedFs started = new SeaweedFs();
            Runtime.getRuntime().addShutdownHook(new Thread(started::stop));
            started.makeBucket();
            shared = started;
        }
        return shared;
    }

    private void makeBucket() throws IOException, InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
        while (!log().contains("Start Seaweed S3 API Server")) {
            if (!process.isAlive() || System.nanoTime() > deadline)
                throw new IOException("weed did not start: " + log());
            Thread.sleep(20);
        }
        // If several writes are the first, they fail, and succeed only 15 seconds later.
        rclone("copyto", Files.writeString(folder.resolve("first"), "x").toString(), ":s3:" + BUCKET + "/first");
    }

    private String log() throws IOException {
        return Files.readString(folder.resolve("log"), ISO_8859_1);
    }

    public int port() {
        return ports.get(0).number();
    }

    /** Returns all that a client needs, so that it looks for nothing elsewhere. */
    public Map<String, String> environment() {
        return Map.of(
                "AWS_ENDPOINT_URL", "http://127.0.0.1:" + port(),
                "AWS_ACCESS_KEY_ID", "test",
                "AWS_SECRET_ACCESS_KEY", secret,
                "AWS_REGION", "us-east-1",
                "AWS_EC2_METADATA_DISABLED", "true");
    }

    /** Returns BUCKET/PREFIX for a prefix that no test has used. */
    public String newPlace() {
        return BUCKET + "/test" + PREFIXES.incrementAndGet();
    }

    /** Runs rclone, for which {@code :s3:} is this server, and returns its output. */
    public byte[] rclone(String... arguments) throws IOException, InterruptedException {
        ProcessBuilder rclone = new ProcessBuilder(Stream.concat(Stream.of("rclone", "--config="), Stream.of(arguments))
                        .toList())
                .redirectError(folder.resolve("rclone.log").toFile());
        rclone.environment().keySet().removeIf(name -> name.matches("(?i)(AWS|RCLONE)_.*|.*_proxy"));
        rclone.environment()
                .putAll(Map.of(
                        "RCLONE_S3_PROVIDER", "SeaweedFS",
                        "RCLONE_S3_ENDPOINT", "http://127.0.0.1:" + port(),
                        "RCLONE_S3_ACCESS_KEY_ID", "test",
                        "RCLONE_S3_SECRET_ACCESS_KEY", secret,
                        "AWS_EC2_METADATA_DISABLED", "true"));
        Process running = rclone.start();
        byte[] output = running.getInputStream().readAllBytes();
        if (running.waitFor() != 0) throw new IOException(Files.readString(folder.resolve("rclone.log")));
        return output;
    }

    private void stop() {
        process.destroyForcibly().onExit().join();
        try (Stream<Path> all = Files.walk(folder)) {
            for (Path path : all.sorted(Comparator.reverseOrder()).toList()) Files.delete(path);
            for (int i = 0; i < SERVICES.size(); i++) { // No flag moves these sockets.
                int port = ports.get(2 * i + 1).number();
                Files.deleteIfExists(Path.of("/tmp/seaweedfs-" + SERVICES.get(i) + "-grpc-" + port + ".sock"));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
