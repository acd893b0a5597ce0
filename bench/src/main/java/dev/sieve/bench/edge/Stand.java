package dev.sieve.bench.edge;

import dev.sieve.bench.Scratch;
import dev.sieve.bench.process.Usage;
import dev.sieve.http.internal.server.HttpServer;
import dev.sieve.http.internal.server.Limits;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.DiskBackend;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** One form's edge: its segments in a folder, behind the product's HTTP server on loopback. */
final class Stand implements Closeable {
    private static final long QUIET_NANOS = 50_000_000;
    private static final int MAX_QUIET_CHECKS = 100;

    private final Scratch scratch;
    private final Form form;
    private final Backend store;
    private final HttpServer server;
    private final Map<String, byte[]> segments;
    private long storedBytes;

    Stand(Contender contender, Map<String, byte[]> segments, Path parent) throws IOException, GeneralSecurityException {
        this.segments = segments;
        scratch = new Scratch(parent);
        form = contender.form(scratch);
        Path folder = scratch.folder("store");
        for (Map.Entry<String, byte[]> segment : segments.entrySet()) {
            storedBytes += Files.size(Files.write(folder.resolve(segment.getKey()), form.protect(segment.getValue())));
        }
        store = DiskBackend.serve(folder, false);
        // Clients that hang up are no news, and wrk counts every other failure.
        InetSocketAddress loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        server = new HttpServer(loopback, null, form.site(store), Limits.DEFAULT, line -> {});
    }

    String url() {
        return server.url();
    }

    /** Throws unless the viewer gets a segment back. */
    void verify(String name) throws IOException, GeneralSecurityException {
        if (!Arrays.equals(form.view(url(), name), segments.get(name)))
            throw new IOException(name + " came back wrong");
    }

    Wrk.Result load(int connections, int seconds) throws IOException {
        double plainBytes =
                segments.values().stream().mapToLong(segment -> segment.length).sum();
        try {
            return new Wrk(url(), List.copyOf(segments.keySet()), form.authorization(), plainBytes / storedBytes)
                    .run(connections, seconds, scratch.path());
        } finally {
            awaitQuiet();
        }
    }

    /** Requests may still be on their way in when wrk has gone, and the JIT compiler may be at work. */
    private void awaitQuiet() throws IOException {
        for (int i = 0; i < MAX_QUIET_CHECKS; i++) {
            form.settle();
            Usage before = Usage.ofThisProcess();
            LockSupport.parkNanos(QUIET_NANOS);
            if (Usage.ofThisProcess().since(before).cpuSeconds() < 0.1 * QUIET_NANOS / 1e9) return;
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
        form.settle();
        form.close();
        store.close();
        scratch.close();
    }
}
