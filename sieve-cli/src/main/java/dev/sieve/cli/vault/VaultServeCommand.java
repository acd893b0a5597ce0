package dev.sieve.cli.vault;

import dev.sieve.cli.options.StoreLocation;
import dev.sieve.cli.output.Terminal;
import dev.sieve.http.internal.player.BackendCatalog;
import dev.sieve.internal.store.Backend;
import dev.sieve.keys.Credentials;
import dev.sieve.vault.internal.age.X25519Identity;
import dev.sieve.vault.internal.backend.EncryptedBackend;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "serve",
        description = {
            "Serve a store's files, decrypted and seekable, to a browser or a player.",
            "Whoever knows the URL that it prints can read them all. To listen on any address but"
                    + " loopback, it needs --keys."
        },
        abbreviateSynopsis = true,
        footer = "  sieve vault serve /srv/vault -i vault.key")
final class VaultServeCommand extends Subcommand {
    @Mixin
    private StoreLocation store = new StoreLocation();

    @Mixin
    private IdentityOptions identities = new IdentityOptions();

    @Mixin
    private Serving serving = new Serving();

    @Mixin
    private HttpsOptions https = new HttpsOptions();

    VaultServeCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Credentials tls = https.load(terminal.environment());
        List<X25519Identity> keys = identities.read();
        try (Backend plain = EncryptedBackend.decrypting(store.openForReading(terminal.environment()), keys)) {
            serving.play(terminal, BackendCatalog.of(plain), tls);
            return 0;
        } finally {
            keys.forEach(X25519Identity::close);
        }
    }
}
