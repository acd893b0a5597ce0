package dev.sieve.cli.options;

import dev.sieve.SieveException;
import dev.sieve.keys.Authority;
import dev.sieve.keys.Credentials;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Who we are and whom we trust: a keystore, or PEM files from an organisation's own CA. */
public final class KeyOptions {
    @Option(names = "--keys", paramLabel = "FILE", description = "This machine's keystore, from sieve keys init.")
    private @Nullable Path keystore;

    @Option(
            names = "--cert",
            paramLabel = "FILE",
            description = "Instead of --keys: this machine's certificate, in PEM.")
    private @Nullable Path certificate;

    @Option(names = "--key", paramLabel = "FILE", description = "With --cert: its private key, in PEM.")
    private @Nullable Path key;

    @Option(names = "--ca", paramLabel = "FILE", description = "With --cert: the CAs to trust, in PEM.")
    private @Nullable Path authorities;

    @Mixin
    private PasswordOptions password = new PasswordOptions();

    public boolean areGiven() {
        return keystore != null || certificate != null || key != null || authorities != null;
    }

    public Credentials load(Map<String, String> environment) throws SieveException {
        char[] secret = password.read(environment);
        try {
            boolean anyPem = certificate != null || key != null || authorities != null;
            if (keystore != null && anyPem)
                throw Usage.error("--keys cannot be combined with --cert, --key and --ca; give one or the other");
            if (keystore != null) return Credentials.load(keystore, secret);
            if (!anyPem)
                throw Usage.error(
                        "no keys were given for the connection; give --keys client.p12, or server.p12 on a server, from sieve keys init");
            if (certificate == null || key == null || authorities == null) {
                throw Usage.error("--cert, --key and --ca go together; give all three");
            }
            return Credentials.fromPem(certificate, key, authorities, secret);
        } finally {
            Arrays.fill(secret, '\0');
        }
    }

    /** Returns where {@code sieve keys revoke} writes the list for this keystore, or null without one. */
    public @Nullable Path revocationList() {
        return keystore == null ? null : keystore.resolveSibling(Authority.REVOCATION_LIST);
    }
}
