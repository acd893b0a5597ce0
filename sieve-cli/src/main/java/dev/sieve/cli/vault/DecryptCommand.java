package dev.sieve.cli.vault;

import dev.sieve.cli.options.Usage;
import dev.sieve.cli.output.Terminal;
import dev.sieve.vault.internal.age.Damage;
import dev.sieve.vault.internal.age.Identity;
import dev.sieve.vault.internal.age.Passphrase;
import dev.sieve.vault.internal.age.X25519Identity;
import dev.sieve.vault.internal.file.Decryptor;
import dev.sieve.vault.internal.file.Parallelism;
import dev.sieve.vault.internal.file.Span;
import java.io.IOException;
import java.nio.channels.ReadableByteChannel;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "decrypt",
        description = "Decrypt an age file, armoured or not, a Sieve container, or a folder of those.",
        footer = {
            "  sieve vault decrypt dump.sql.age -i vault.key -o dump.sql",
            "  sieve vault decrypt app.log.age -i vault.key --range=-4K"
        })
final class DecryptCommand extends FilterCommand {
    @Mixin
    private IdentityOptions identities = new IdentityOptions();

    @Option(
            names = "--range",
            paramLabel = "FIRST-LAST",
            description = "Decrypt only these bytes, counted from 0 and including LAST. FIRST- goes to the end,"
                    + " and -COUNT gives the last bytes.")
    private @Nullable String range;

    DecryptCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    int run(FolderFilter folder) throws IOException {
        if (range != null) throw Usage.error("--range is for one file; name it, or drop the range");
        boolean byPassphrase = identities.files().isEmpty() && passphrase.isGiven(terminal);
        List<X25519Identity> keys = byPassphrase ? List.of() : identities.read();
        try (Passphrase phrase = byPassphrase ? passphrase.read(terminal, false) : null) {
            List<? extends Identity> unlocking = phrase == null ? keys : List.of(phrase);
            return folder.run(
                    null,
                    byPassphrase ? passphrase.files() : identities.files(),
                    (in, out, parallelism) -> new Decryptor(in).decrypt(unlocking, out, parallelism));
        } finally {
            keys.forEach(X25519Identity::close);
        }
    }

    @Override
    void run(ReadableByteChannel in, Parallelism parallelism) throws IOException {
        Span span = range == null ? null : Span.parse(range);
        Decryptor decryptor = new Decryptor(in);
        // Keys that were given come first, so that a job with keys never stops to ask for a passphrase.
        boolean byPassphrase = identities.files().isEmpty()
                ? decryptor.envelope().needsPassphrase() || !passphrase.files().isEmpty()
                : decryptor.envelope().needsPassphrase() && !passphrase.files().isEmpty();
        if (byPassphrase && !decryptor.envelope().needsPassphrase()) {
            throw Damage.wrongKey("wrong key: it was encrypted for a recipient, not with a passphrase; give -i KEY");
        }
        List<X25519Identity> keys = byPassphrase ? List.of() : identities.read();
        try (Output out = openOutput(true, identities.files());
                Passphrase phrase = byPassphrase ? passphrase.read(terminal, false) : null) {
            List<? extends Identity> unlocking = phrase == null ? keys : List.of(phrase);
            if (span == null) decryptor.decrypt(unlocking, out, parallelism);
            else decryptor.decrypt(unlocking, span, out, parallelism);
            out.commit();
        } finally {
            keys.forEach(X25519Identity::close);
        }
    }
}
