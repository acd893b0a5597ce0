package dev.sieve.bench.edge;

import dev.sieve.bench.Scratch;
import dev.sieve.server.internal.http.HttpServer;
import dev.sieve.server.internal.http.Limits;
import dev.sieve.vault.internal.store.VaultStore;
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

/** One form's edge: its segments in a folder, behind the product's HTTP server on loopback. */
final class Stand implements Closeable {
    private final Scratch scratch;
    private final Form form;
    private final VaultStore store;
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
        store = VaultStore.folder(folder, VaultStore.Access.READ);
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
            form.settle();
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
