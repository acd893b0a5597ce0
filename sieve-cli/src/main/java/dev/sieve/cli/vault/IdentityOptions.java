package dev.sieve.cli.vault;

import dev.sieve.SieveException;
import dev.sieve.cli.options.Usage;
import dev.sieve.vault.internal.age.KeyFile;
import dev.sieve.vault.internal.age.X25519Identity;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The secret keys that open files. */
final class IdentityOptions {
    @Option(
            names = {"-i", "--identity"},
            paramLabel = "KEY",
            description = "A file of secret keys, from sieve vault keygen or age-keygen. Repeatable.")
    private List<Path> files = new ArrayList<>();

    List<Path> files() {
        return files;
    }

    /** Returns at least one, for the caller to close. */
    List<X25519Identity> read() throws SieveException {
        if (files.isEmpty()) throw Usage.error("a secret key is needed; give its file with -i KEY");
        List<X25519Identity> identities = new ArrayList<>();
        for (Path file : files) identities.addAll(KeyFile.read(file, X25519Identity::parse));
        return identities;
    }
}
