package dev.sieve.cli.vault;

import dev.sieve.SieveException;
import dev.sieve.cli.options.HostPort;
import dev.sieve.cli.output.Terminal;
import dev.sieve.http.internal.player.Catalog;
import dev.sieve.http.internal.player.PlayerSite;
import dev.sieve.http.internal.server.HttpServer;
import dev.sieve.http.internal.server.Limits;
import dev.sieve.http.internal.server.Site;
import dev.sieve.keys.Credentials;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a command serves HTTP. It serves until a signal ends the process, having nothing to save. */
final class Serving {
    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            description = "Where to listen (default: 127.0.0.1, on a free port).")
    private HostPort listen = new HostPort("", HostPort.NO_PORT);

    /** Says whether only this machine could connect. */
    boolean isLoopback() throws SieveException {
        return address().getAddress().isLoopbackAddress();
    }

    /** Serves plaintext under a secret path. */
    void play(Terminal terminal, Catalog plain, @Nullable Credentials keys)
            throws SieveException, InterruptedException {
        PlayerSite site = new PlayerSite(plain, keys != null);
        serve(terminal, site, site.root(), keys);
    }

    void serve(Terminal terminal, Site site, String root, @Nullable Credentials keys)
            throws SieveException, InterruptedException {
        try (HttpServer server = new HttpServer(address(), keys, site, Limits.DEFAULT, terminal::note)) {
            // Without its secret path, nobody could use the server.
            if (terminal.result("listening on " + server.url() + root) || root.isEmpty()) server.awaitClose();
        }
    }

    private InetSocketAddress address() throws SieveException {
        return listen.resolve("127.0.0.1", 0);
    }
}
