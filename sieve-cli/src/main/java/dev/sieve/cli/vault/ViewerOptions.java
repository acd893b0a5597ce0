package dev.sieve.cli.vault;

import dev.sieve.SieveException;
import dev.sieve.cli.options.PasswordOptions;
import dev.sieve.cli.options.Usage;
import dev.sieve.http.internal.edge.EdgeClient;
import dev.sieve.http.internal.edge.EdgeUrl;
import dev.sieve.keys.Credentials;
import dev.sieve.vault.internal.share.ViewerShare;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Who the viewer is, and how it knows the edge. */
final class ViewerOptions {
    @Option(
            names = "--share",
            paramLabel = "FILE",
            required = true,
            description = "The viewer's share, from sieve edge grant.")
    private Path share = Path.of("");

    @Option(
            names = "--ca",
            paramLabel = "FILE",
            description = "The CAs to trust for the edge's certificate, in PEM (default: those that Java trusts).")
    private @Nullable Path authorities;

    @Option(names = "--keys", paramLabel = "FILE", description = "Trust the CA of this keystore. Its key is not used.")
    private @Nullable Path keystore;

    @Mixin
    private PasswordOptions password = new PasswordOptions();

    @Option(
            names = "--timeout",
            paramLabel = "T",
            description = "Give up on an edge that is silent this long (default: 30s).")
    private Duration timeout = Duration.ofSeconds(30);

    ViewerShare share() throws SieveException {
        return ViewerShare.read(share);
    }

    EdgeClient client(EdgeUrl url, ViewerShare viewer, Map<String, String> environment) throws SieveException {
        if (timeout.isZero()) throw Usage.error("--timeout is 0, which no edge can meet; give a longer one");
        List<X509Certificate> trusted = new ArrayList<>();
        if (authorities != null) trusted.addAll(Credentials.authoritiesIn(authorities));
        if (keystore != null) {
            char[] secret = password.read(environment);
            try {
                trusted.addAll(Credentials.load(keystore, secret).trusted());
            } finally {
                Arrays.fill(secret, '\0');
            }
        }
        return new EdgeClient(url, viewer, trusted, timeout);
    }

    List<Path> files() {
        return Stream.of(share, authorities, keystore).filter(Objects::nonNull).toList();
    }
}
