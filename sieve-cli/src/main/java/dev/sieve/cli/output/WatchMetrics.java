package dev.sieve.cli.output;

import dev.sieve.SieveException;
import dev.sieve.client.watch.Watcher;
import dev.sieve.internal.transport.Addresses;
import dev.sieve.server.internal.MetricsPage;
import java.net.InetSocketAddress;

/** Shows a watcher's state to Prometheus and to a health check. */
public final class WatchMetrics {
    private WatchMetrics() {}

    /** Starts to serve, and says where. The caller closes the page. */
    public static MetricsPage serve(Watcher watcher, InetSocketAddress address, Terminal terminal)
            throws SieveException {
        MetricsPage page = new MetricsPage();
        page.gauge(
                "sieve.watch.backlog.files",
                "Files that wait",
                () -> watcher.status().waiting());
        page.gauge(
                "sieve.watch.failing.files",
                "Waiting files that have failed",
                () -> watcher.status().failing());
        page.gauge(
                "sieve.watch.oldest.waiting.age.seconds",
                "How long the oldest waiting file has waited, or 0",
                () -> watcher.status().longestWait().toMillis() / 1000.0);
        page.gauge(
                "sieve.watch.last.success.timestamp.seconds",
                "When the server last confirmed a file, or 0",
                () -> watcher.status().lastSuccess().toEpochMilli() / 1000.0);
        InetSocketAddress bound = page.serve(
                address, MetricsPage.REQUEST_LIMIT, () -> watcher.status().trouble());
        terminal.note("metrics on http://" + Addresses.format(bound) + "/metrics");
        return page;
    }
}
