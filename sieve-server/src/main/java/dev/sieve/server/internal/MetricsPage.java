package dev.sieve.server.internal;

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
import java.time.Duration;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Serves {@code /metrics} and {@code /healthz} in plain HTTP to all who can reach them, so neither may name a file. */
public final class MetricsPage implements AutoCloseable {
    public static final Duration REQUEST_LIMIT = Duration.ofSeconds(5);
    private static final int MAX_CONNECTIONS = 32;

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private @Nullable HttpServer http;

    public MetricsPage() {
        new JvmMemoryMetrics().bindTo(registry);
        new FileDescriptorMetrics().bindTo(registry);
    }

    /** The labels are names and values in turn. */
    public Counter counter(String name, String description, String... labels) {
        return Counter.builder(name).description(description).tags(labels).register(registry);
    }

    public void gauge(String name, String description, Supplier<Number> value) {
        Gauge.builder(name, value).description(description).register(registry);
    }

    /**
     * Starts to serve, once, and returns the address.
     *
     * @param trouble says what is wrong, or gives an empty string; it may block
     */
    public InetSocketAddress serve(InetSocketAddress address, Duration requestLimit, Supplier<String> trouble)
            throws SieveException {
        gauge(
                "sieve.healthy",
                "1 while /healthz answers 200",
                () -> trouble.get().isEmpty() ? 1 : 0);
        Limits limits = new Limits(MAX_CONNECTIONS, requestLimit, requestLimit);
        try {
            http = new HttpServer(address, null, new Pages(trouble), limits, failure -> {});
            return http.address();
        } catch (SieveException e) {
            String message = "cannot serve metrics on " + address.getHostString() + " port " + address.getPort() + ": "
                    + Causes.of(Objects.requireNonNullElse(e.getCause(), e))
                    + "; " + Remedy.METRICS_PORT + " on one of this machine's addresses";
            throw new SieveException(SieveException.Kind.USAGE, Printable.of(message), e);
        }
    }

    @Override
    public void close() {
        if (http != null) http.close();
        registry.close();
    }

    private final class Pages implements Site {
        private final Supplier<String> trouble;

        Pages(Supplier<String> trouble) {
            this.trouble = trouble;
        }

        @Override
        public Reply answer(Request request) {
            if (request.path().equals("/metrics"))
                return Reply.text(200, "text/plain; version=0.0.4", registry.scrape());
            if (!request.path().equals("/healthz")) return Reply.message(404, "the metrics are at /metrics");
            String wrong = trouble.get();
            return wrong.isEmpty() ? Reply.message(200, "ok") : Reply.message(503, wrong);
        }

        @Override
        public boolean isPublic() {
            return true;
        }
    }
}
