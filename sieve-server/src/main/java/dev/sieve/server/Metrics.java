package dev.sieve.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.text.Printable;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Counts what a server does, for Prometheus to fetch from {@code /metrics}. The page is plain HTTP and open to all who
 * can reach it, so it names no client and no file. It serves 32 requests at once, each for at most 5 seconds.
 */
public final class Metrics implements ServerListener, AutoCloseable {
    private static final int MAX_REQUESTS = 32;
    private static final Duration REQUEST_LIMIT = Duration.ofSeconds(5);
    private static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";
    private static final int NO_BODY = -1;

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final AtomicInteger activeSessions = new AtomicInteger();

    // All exist from the start, since a rate misses the first step of a series that appears with it.
    private final Counter goodSessions = counter("sieve.sessions", "Sessions that ended", "result", "ok");
    private final Counter failedSessions = counter("sieve.sessions", "Sessions that ended", "result", "failed");
    private final Counter refusals = counter("sieve.refusals", "Connections turned away");
    private final Traffic received = new Traffic("received");
    private final Traffic served = new Traffic("served");

    private final HttpServer http;
    private final DeadlineExecutor requests;

    private Metrics(HttpServer http, Duration requestLimit) {
        this.http = http;
        this.requests = new DeadlineExecutor("sieve-metrics", MAX_REQUESTS, requestLimit);
        Gauge.builder("sieve.sessions.active", activeSessions::get)
                .description("Sessions under way")
                .register(registry);
        new JvmMemoryMetrics().bindTo(registry);
        new FileDescriptorMetrics().bindTo(registry);
    }

    /** Starts to serve; port 0 picks a free one. */
    public static Metrics serve(InetSocketAddress address) throws SieveException {
        return serve(address, REQUEST_LIMIT);
    }

    static Metrics serve(InetSocketAddress address, Duration requestLimit) throws SieveException {
        HttpServer http;
        try {
            http = HttpServer.create(address, 0);
        } catch (IOException e) {
            String message = "cannot serve metrics on " + address.getHostString() + " port " + address.getPort() + ": "
                    + Causes.of(e) + "; give --metrics a free port on one of this machine's addresses";
            throw new SieveException(SieveException.Kind.USAGE, Printable.of(message), e);
        }
        Metrics metrics = new Metrics(http, requestLimit);
        http.setExecutor(metrics.requests);
        http.createContext("/", metrics::answer);
        http.start();
        return metrics;
    }

    /** Returns where it serves, with the port that it was given if it asked for any. */
    public InetSocketAddress address() {
        return http.getAddress();
    }

    @Override
    public void onSessionStart(Client client) {
        activeSessions.incrementAndGet();
    }

    @Override
    public void onSessionEnd(Client client, @Nullable SieveException failure) {
        activeSessions.decrementAndGet();
        (failure == null ? goodSessions : failedSessions).increment();
    }

    @Override
    public void onReceived(Client client, FileResult result, @Nullable Path stored) {
        received.count(result);
    }

    @Override
    public void onServed(Client client, FileResult result) {
        served.count(result);
    }

    @Override
    public void onRefused(String address, String reason) {
        refusals.increment();
    }

    @Override
    public void close() {
        http.stop(0);
        requests.close();
        registry.close();
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            if (!"/metrics".equals(exchange.getRequestURI().getPath())) {
                exchange.sendResponseHeaders(HttpURLConnection.HTTP_NOT_FOUND, NO_BODY);
            } else if (!exchange.getRequestMethod().equals("GET")) {
                exchange.getResponseHeaders().set("Allow", "GET");
                exchange.sendResponseHeaders(HttpURLConnection.HTTP_BAD_METHOD, NO_BODY);
            } else {
                byte[] page = registry.scrape().getBytes(UTF_8);
                exchange.getResponseHeaders().set("Content-Type", CONTENT_TYPE);
                exchange.sendResponseHeaders(HttpURLConnection.HTTP_OK, page.length);
                exchange.getResponseBody().write(page);
            }
        }
    }

    private Counter counter(String name, String description, String... labels) {
        return Counter.builder(name).description(description).tags(labels).register(registry);
    }

    /** The counters of one direction. */
    private final class Traffic {
        private final Map<FileResult.Status, Counter> files = new EnumMap<>(FileResult.Status.class);
        private final Counter secureBytes;
        private final Counter plainBytes;

        Traffic(String direction) {
            for (FileResult.Status status : FileResult.Status.values()) {
                String label = status.name().toLowerCase(Locale.ROOT);
                files.put(
                        status,
                        counter("sieve.files", "Files by their final state", "direction", direction, "status", label));
            }
            secureBytes = counter("sieve.bytes", "File content", "direction", direction, "channel", "secure");
            plainBytes = counter("sieve.bytes", "File content", "direction", direction, "channel", "plain");
        }

        void count(FileResult result) {
            Objects.requireNonNull(files.get(result.status())).increment();
            secureBytes.increment((double) result.secureBytes());
            plainBytes.increment((double) result.plainBytes());
        }
    }
}
