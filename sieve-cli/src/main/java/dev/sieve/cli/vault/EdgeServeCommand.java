package dev.sieve.cli.vault;

import dev.sieve.cli.options.StoreLocation;
import dev.sieve.cli.options.Usage;
import dev.sieve.cli.output.Terminal;
import dev.sieve.http.internal.edge.Edge;
import dev.sieve.http.internal.edge.EdgeSite;
import dev.sieve.internal.store.Backend;
import dev.sieve.keys.Credentials;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        description = {
            "Serve a store's files, still encrypted, to the viewers whose shares are in a folder.",
            "To listen on any address but loopback, it needs --keys."
        },
        abbreviateSynopsis = true,
        footer = "  sieve edge serve /srv/vault --shares shares --listen 0.0.0.0:7484 --keys server.p12")
final class EdgeServeCommand extends Subcommand {
    private static final int MAX_CACHED_TRANSFORMS = 1_000_000;

    @Mixin
    private StoreLocation store = new StoreLocation();

    @Option(
            names = "--shares",
            paramLabel = "DIR",
            required = true,
            description = "The folder of the edge's shares. Adding or deleting one takes effect at the next request.")
    private Path shares = Path.of("");

    @Mixin
    private Serving serving = new Serving();

    @Mixin
    private HttpsOptions https = new HttpsOptions();

    @Option(
            names = "--cached-transforms",
            paramLabel = "N",
            description = "How many transforms to remember, from 0 to 1000000 (default: 4096).")
    private int cachedTransforms = Edge.DEFAULT_CACHED_TRANSFORMS;

    EdgeServeCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (cachedTransforms < 0 || cachedTransforms > MAX_CACHED_TRANSFORMS) {
            throw Usage.error("--cached-transforms is out of range; give 0 to " + MAX_CACHED_TRANSFORMS);
        }
        if (shares.toString().isEmpty())
            throw Usage.error("--shares is empty, perhaps because a variable is not set; name a folder");
        Credentials tls = https.load(terminal.environment());
        Edge edge = new Edge(shares, cachedTransforms, terminal::note);
        try (Backend encrypted = store.openForReading(terminal.environment())) {
            serving.serve(terminal, new EdgeSite(encrypted, edge), "", tls);
            return 0;
        }
    }
}
