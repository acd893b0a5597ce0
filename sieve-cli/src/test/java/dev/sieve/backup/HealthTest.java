package dev.sieve.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.cli.Served;
import dev.sieve.rig.Rig;
import dev.sieve.server.SieveServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class HealthTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void aServerCountsAndLogsFailedHooksAndIsUnhealthyWithoutItsDrive() throws Exception {
        Path marker = Files.createFile(rig.inbox().resolve(".store"));
        Path log = rig.root().resolve("audit");
        int metrics = rig.reservePort();
        Served server = Served.start(
                rig,
                "serve",
                rig.inbox(),
                "--keys",
                rig.keystore("server"),
                "--listen",
                "127.0.0.1:0",
                "--metrics",
                "127.0.0.1:" + metrics,
                "--audit-log",
                log,
                "--on-receive",
                "false",
                "--require-marker",
                ".store");
        assertThat(get(metrics, "/healthz")).startsWith("HTTP/1.1 200");
        assertThat(value(metrics, "sieve_hook_failures_total")).isZero();
        rig.client(Integer.parseInt(server.url().replaceAll(".*:", "")), it -> it)
                .send(rig.write("f", "x"), "");
        Rig.await("the failure counts", () -> value(metrics, "sieve_hook_failures_total") == 1);
        assertThat(Files.readString(log)).containsPattern("\"event\":\"hook-failed\".*\"path\":\"f\".*exited with 1");
        Files.delete(marker);
        Rig.await("it is unhealthy", () -> get(metrics, "/healthz").startsWith("HTTP/1.1 503"));
        assertThat(get(metrics, "/metrics")).contains(alertsUse(false));
    }

    @Test
    void aWatcherShowsWhatWaitsWhileItsServerIsAway() throws Exception {
        int port = rig.reservePort();
        int metrics = rig.reservePort();
        InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
        SieveServer server = rig.serve(it -> it.listen(address));
        rig.write("first", "x");
        double started = System.currentTimeMillis() / 1000.0;
        Served.start(
                rig,
                "watch",
                rig.source(),
                "sieve://127.0.0.1:" + port + "/",
                "--keys",
                rig.keystore("client"),
                "--settle",
                "0s",
                "--metrics",
                "127.0.0.1:" + metrics);
        assertThat(get(metrics, "/healthz")).startsWith("HTTP/1.1 200");
        assertThat(value(metrics, "sieve_watch_last_success_timestamp_seconds")).isGreaterThanOrEqualTo(started);
        assertThat(value(metrics, "sieve_watch_oldest_waiting_age_seconds")).isZero();

        server.close();
        rig.write("payroll", "x");
        Rig.await("it is unhealthy", () -> get(metrics, "/healthz").startsWith("HTTP/1.1 503"));
        assertThat(value(metrics, "sieve_watch_backlog_files")).isOne();
        assertThat(value(metrics, "sieve_watch_oldest_waiting_age_seconds")).isPositive();
        assertThat(get(metrics, "/metrics")).contains(alertsUse(true)).doesNotContain("payroll");

        rig.serve(it -> it.listen(address));
        Rig.await(
                "it catches up",
                () -> value(metrics, "sieve_watch_backlog_files") == 0 && value(metrics, "sieve_healthy") == 1);
    }

    /** Returns the metrics of a watcher, or those of a server, that the example rules name. */
    private static List<String> alertsUse(boolean watcher) throws IOException {
        return Pattern.compile("sieve_\\w+")
                .matcher(Files.readString(Path.of("../examples/alerts.yaml")))
                .results()
                .map(MatchResult::group)
                .filter(name -> name.startsWith("sieve_watch") == watcher)
                .toList();
    }

    private static double value(int port, String metric) throws IOException {
        return Double.parseDouble(get(port, "/metrics").replaceAll("(?s).*\n" + metric + " (\\S+).*", "$1"));
    }

    private static String get(int port, String path) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream().write(("GET " + path + " HTTP/1.0\r\n\r\n").getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }
}
