package dev.sieve.server;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.http.internal.server.HttpServer;
import dev.sieve.http.internal.server.Limits;
import dev.sieve.http.internal.server.Reply;
import dev.sieve.http.internal.server.Request;
import dev.sieve.http.internal.server.Site;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.text.Printable;
import dev.sieve.internal.text.Remedy;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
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
 * can reach it, so it names no client and no file. It keeps 32 connections, and waits 5 seconds for each.
 */
public final class Metrics implements ServerListener, AutoCloseable {
    private static final int MAX_CONNECTIONS = 32;
    private static final Duration REQUEST_LIMIT = Duration.ofSeconds(5);

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final AtomicInteger activeSessions = new AtomicInteger();

    // All exist from the start, since a rate misses the first step of a series that appears with it.
    private final Counter goodSessions = counter("sieve.sessions", "Sessions that ended", "result", "ok");
    private final Counter failedSessions = counter("sieve.sessions", "Sessions that ended", "result", "failed");
    private final Counter refusals = counter("sieve.refusals", "Connections turned away");
    private final Traffic received = new Traffic("received");
    private final Traffic served = new Traffic("served");

    private final HttpServer http;

    private Metrics(InetSocketAddress address, Duration requestLimit) throws SieveException {
        Gauge.builder("sieve.sessions.active", activeSessions::get)
                .description("Sessions under way")
                .register(registry);
        new JvmMemoryMetrics().bindTo(registry);
        new FileDescriptorMetrics().bindTo(registry);
        Limits limits = new Limits(MAX_CONNECTIONS, requestLimit, requestLimit);
        http = new HttpServer(address, null, new Page(), limits, failure -> {});
    }

    /** Starts to serve; port 0 picks a free one. */
    public static Metrics serve(InetSocketAddress address) throws SieveException {
        return serve(address, REQUEST_LIMIT);
    }

    static Metrics serve(InetSocketAddress address, Duration requestLimit) throws SieveException {
        try {
            return new Metrics(address, requestLimit);
        } catch (SieveException e) {
            String message = "cannot serve metrics on " + address.getHostString() + " port " + address.getPort() + ": "
                    + Causes.of(Objects.requireNonNullElse(e.getCause(), e))
                    + "; " + Remedy.METRICS_PORT + " on one of this machine's addresses";
            throw new SieveException(SieveException.Kind.USAGE, Printable.of(message), e);
        }
    }

    /** Returns where it serves, with the port that it was given if it asked for any. */
    public InetSocketAddress address() {
        return http.address();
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
        http.close();
        registry.close();
    }

    private Counter counter(String name, String description, String... labels) {
        return Counter.builder(name).description(description).tags(labels).register(registry);
    }

    private final class Page implements Site {
        @Override
        public Reply answer(Request request) {
            if (!request.path().equals("/metrics")) return Reply.message(404, "the metrics are at /metrics");
            return Reply.text(200, "text/plain; version=0.0.4", registry.scrape());
        }

        @Override
        public boolean isPublic() {
            return true;
        }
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
