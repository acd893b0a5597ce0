package dev.sieve.bench.peers;

import static dev.sieve.bench.process.Programs.words;

import dev.sieve.bench.process.Daemon;
import dev.sieve.bench.process.Programs;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;

/** SeaweedFS on loopback, with throwaway keys. */
final class S3Server implements Closeable {
    private final Site site;
    private final Daemon daemon;

    S3Server(Site site) throws IOException {
        this.site = site;
        Files.createDirectories(site.file("s3"));
        Files.writeString(site.file("users.json"), """
                {"identities": [{"name": "bench", "credentials": [{"accessKey": "bench", "secretKey": "%s"}],
                  "actions": ["Admin", "Read", "Write", "List"]}]}""".formatted(site.token()));
        int port = Daemon.freePort();
        List<String> command = words(
                "weed -logtostderr server -dir=s3 -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.peers=none"
                        + " -master.telemetry=false -master.volumeSizeLimitMB=30000 -volume.max=50 -volume.preStopSeconds=0"
                        + " -s3 -s3.config=users.json -s3.port.iceberg=0 -s3.port=%s -s3.port.grpc=%s",
                port, Daemon.freePort());
        for (String service : List.of("master", "volume", "filer")) {
            command.addAll(words(
                    "-" + service + ".port=%s -" + service + ".port.grpc=%s", Daemon.freePort(), Daemon.freePort()));
        }
        ProcessBuilder weed = site.program(command);
        weed.environment().keySet().removeIf(name -> name.startsWith("AWS_")); // It would take them for its own keys.
        // One volume holds a whole copy, so no tool waits while SeaweedFS makes another.
        weed.environment().put("WEED_MASTER_VOLUME_GROWTH_COPY_1", "1");
        daemon = new Daemon(weed, port, site.file("s3.log"));
    }

    /** Returns a program that reaches this server and no other. For rclone, it is {@code :s3:}. */
    ProcessBuilder client(List<String> command) {
        ProcessBuilder program = site.program(command);
        String endpoint = "http://127.0.0.1:" + daemon.port();
        program.environment().keySet().removeIf(name -> name.matches("(?i)AWS_.*|.*_proxy"));
        program.environment()
                .putAll(Map.of(
                        "AWS_EC2_METADATA_DISABLED",
                        "true",
                        "AWS_ENDPOINT_URL",
                        endpoint,
                        "AWS_ACCESS_KEY_ID",
                        "bench",
                        "AWS_SECRET_ACCESS_KEY",
                        site.token(),
                        "RCLONE_S3_PROVIDER",
                        "SeaweedFS",
                        "RCLONE_S3_ENDPOINT",
                        endpoint,
                        "RCLONE_S3_ACCESS_KEY_ID",
                        "bench",
                        "RCLONE_S3_SECRET_ACCESS_KEY",
                        site.token()));
        return program;
    }

    /** The first write to a bucket makes its volume, and writes beside it stall for seconds. So it is not a timed one. */
    void makeBucket(String name) throws IOException {
        rclone("copyto %s :s3:%s/first", Files.writeString(site.file("first"), "x"), name);
        rclone("deletefile :s3:%s/first", name);
    }

    void rclone(String arguments, Object... values) throws IOException {
        Programs.run(client(words("rclone " + arguments, values)), site.file("program.log"));
    }

    @Override
    public void close() {
        daemon.close();
    }
}
