package dev.sieve.server;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.server.internal.MetricsPage;
import io.micrometer.core.instrument.Counter;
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
    private final MetricsPage page = new MetricsPage();
    private final AtomicInteger activeSessions = new AtomicInteger();

    // All exist from the start, since a rate misses the first step of a series that appears with it.
    private final Counter goodSessions = page.counter("sieve.sessions", "Sessions that ended", "result", "ok");
    private final Counter failedSessions = page.counter("sieve.sessions", "Sessions that ended", "result", "failed");
    private final Counter refusals = page.counter("sieve.refusals", "Connections turned away");
    private final Counter hookFailures =
            page.counter("sieve.hook.failures", "Stored files whose hook failed or never ran");
    private final Traffic received = new Traffic("received");
    private final Traffic served = new Traffic("served");

    private final InetSocketAddress address;
    private volatile @Nullable StoreHealth health;

    private Metrics(InetSocketAddress wanted, Duration requestLimit) throws SieveException {
        page.gauge("sieve.sessions.active", "Sessions under way", activeSessions::get);
        address = page.serve(wanted, requestLimit, () -> {
            StoreHealth store = health;
            return store == null ? "" : store.trouble();
        });
    }

    /** Starts to serve; port 0 picks a free one. */
    public static Metrics serve(InetSocketAddress address) throws SieveException {
        return serve(address, MetricsPage.REQUEST_LIMIT);
    }

    static Metrics serve(InetSocketAddress address, Duration requestLimit) throws SieveException {
        return new Metrics(address, requestLimit);
    }

    /** Makes {@code /healthz} answer 503 while this server's store cannot be used. */
    public void checkHealthOf(SieveServer server) {
        health = new StoreHealth(server);
    }

    /** Returns where it serves, with the port that it was given if it asked for any. */
    public InetSocketAddress address() {
        return address;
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
    public void onHookFailed(Client client, String path, String reason) {
        hookFailures.increment();
    }

    @Override
    public void close() {
        page.close();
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
                        page.counter(
                                "sieve.files", "Files by their final state", "direction", direction, "status", label));
            }
            secureBytes = page.counter("sieve.bytes", "File content", "direction", direction, "channel", "secure");
            plainBytes = page.counter("sieve.bytes", "File content", "direction", direction, "channel", "plain");
        }

        void count(FileResult result) {
            Objects.requireNonNull(files.get(result.status())).increment();
            secureBytes.increment((double) result.secureBytes());
            plainBytes.increment((double) result.plainBytes());
        }
    }
}
