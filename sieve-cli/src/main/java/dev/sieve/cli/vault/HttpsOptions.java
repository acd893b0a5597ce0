package dev.sieve.cli.vault;

import dev.sieve.SieveException;
import dev.sieve.cli.options.KeyOptions;
import dev.sieve.keys.Credentials;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;

/** The keys of a server that can do without TLS on loopback. */
final class HttpsOptions {
    @Mixin
    private KeyOptions keys = new KeyOptions();

    /** Returns null if none were given. */
    @Nullable
    Credentials load(Map<String, String> environment) throws SieveException {
        if (!keys.areGiven()) return null;
        Credentials credentials = keys.load(environment);
        credentials.checkUsableAs(true);
        credentials.checkValid(Instant.now());
        return credentials;
    }
}
