package dev.sieve.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sieve.FileResult;
import dev.sieve.FileResult.Outcome;
import dev.sieve.SieveException;
import dev.sieve.server.ServerListener.Client;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class MetricsTest {
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    @Test
    void countsWithoutNames() throws Exception {
        Client client = new Client("annabel", "h:1");
        try (Metrics metrics = Metrics.serve(ANY_PORT, Duration.ofHours(1))) {
            metrics.onSessionStart(client);
            metrics.onSessionStart(client);
            metrics.onReceived(client, new FileResult("payroll", Outcome.STORED, 7, 3, 4, ""), null);
            metrics.onServed(client, FileResult.unsent("payroll", Outcome.UNCHANGED, ""));
            metrics.onRefused("h:2", "annabel is revoked");
            metrics.onSessionEnd(client, null);
            assertThat(ask(metrics, "GET /metrics"))
                    .contains(
                            "sieve_sessions_active 1.0",
                            "sieve_sessions_total{result=\"ok\"} 1.0",
                            "sieve_sessions_total{result=\"failed\"} 0.0",
                            "sieve_files_total{direction=\"received\",status=\"sent\"} 1.0",
                            "sieve_files_total{direction=\"served\",status=\"skipped\"} 1.0",
                            "sieve_bytes_total{channel=\"secure\",direction=\"received\"} 3.0",
                            "sieve_bytes_total{channel=\"plain\",direction=\"received\"} 4.0",
                            "sieve_refusals_total 1.0",
                            "jvm_memory_used_bytes",
                            "process_files_open")
                    .doesNotContain("annabel", "payroll");
            assertThat(ask(metrics, "GET /metrics/more")).startsWith("HTTP/1.1 404");
            assertThat(ask(metrics, "POST /metrics")).startsWith("HTTP/1.1 405");
        }
    }

    @Test
    void aStalledClientDoesNotDelayOthers() throws Exception {
        try (Metrics metrics = Metrics.serve(ANY_PORT, Duration.ofHours(1));
                Socket stalled = send(metrics, "GET /met")) {
            assertThat(ask(metrics, "GET /metrics")).startsWith("HTTP/1.1 200");
        }
    }

    @Test
    void aStalledClientIsCutOff() throws Exception {
        try (Metrics metrics = Metrics.serve(ANY_PORT, Duration.ofMillis(200));
                Socket stalled = send(metrics, "G")) {
            assertThat(isHungUp(stalled)).isTrue();
        }
    }

    @Test
    void aTakenPortIsAUsageError() throws Exception {
        try (Metrics first = Metrics.serve(ANY_PORT)) {
            SieveException failure = assertThrows(SieveException.class, () -> Metrics.serve(first.address()));
            assertThat(failure.kind()).isEqualTo(SieveException.Kind.USAGE);
            assertThat(failure).hasMessageContaining("port " + first.address().getPort());
        }
    }

    /** A server whose limit ends before it has read anything resets the connection. */
    private static boolean isHungUp(Socket socket) throws IOException {
        try {
            return socket.getInputStream().read() < 0;
        } catch (SocketException reset) {
            return true;
        }
    }

    private static String ask(Metrics metrics, String request) throws IOException {
        try (Socket socket = send(metrics, request + " HTTP/1.0\r\n\r\n")) {
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    private static Socket send(Metrics metrics, String text) throws IOException {
        Socket socket =
                new Socket(metrics.address().getAddress(), metrics.address().getPort());
        socket.setSoTimeout(60_000);
        socket.getOutputStream().write(text.getBytes(UTF_8));
        return socket;
    }
}
