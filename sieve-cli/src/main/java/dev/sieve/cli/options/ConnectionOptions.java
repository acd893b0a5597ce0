package dev.sieve.cli.options;

import dev.sieve.SieveException;
import dev.sieve.client.ClientBuilder;
import dev.sieve.client.SieveClient;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What every command that dials needs. */
public final class ConnectionOptions {
    @Mixin
    private KeyOptions keys = new KeyOptions();

    @Option(names = "--port", paramLabel = "PORT", description = "The server's port, for HOST:PATH (default: 7483).")
    private int port = SieveClient.DEFAULT_PORT;

    @Option(
            names = "--timeout",
            paramLabel = "T",
            description = "Give up when the server is silent this long (default: 1m).")
    private @Nullable Duration timeout;

    @Option(
            names = "--retries",
            paramLabel = "N",
            description = "Try again this often, with back-off, when the connection fails (default: 0).")
    private int retries;

    @Mixin
    private FilterOptions filters = new FilterOptions();

    public ClientBuilder builder(Remote remote, Map<String, String> environment) throws SieveException {
        HostPort server = remote.server();
        ClientBuilder builder = SieveClient.builder(
                        server.host(), server.port() == HostPort.NO_PORT ? port : server.port(), keys.load(environment))
                .retries(retries)
                .excludes(filters.patterns());
        return timeout == null ? builder : builder.timeout(timeout);
    }

    /** Returns a note if {@code HOST:PORT/PATH} was written, which quietly fills a folder named after the port. */
    @Nullable
    String portInPath(Remote remote) {
        if (remote.server().port() != HostPort.NO_PORT || !remote.path().matches(port + "([/:].*)?")) return null;
        return port + " is taken as a name on the server; for a port, write sieve://HOST:" + port + "/PATH";
    }
}
