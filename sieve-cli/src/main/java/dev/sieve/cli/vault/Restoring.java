package dev.sieve.cli.vault;

import dev.sieve.SieveException;
import dev.sieve.client.Decryption;
import dev.sieve.vault.internal.age.KeyFile;
import dev.sieve.vault.internal.age.X25519Identity;
import dev.sieve.vault.internal.backend.EncryptedBackend;
import dev.sieve.vault.internal.backend.EncryptedNames;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The secret keys with which a client opens a server's files. Closing wipes them. */
public final class Restoring implements AutoCloseable {
    public static final String DESCRIPTION =
            "Decrypt NAME.age or NAME.sieve with the secret keys in this file. Repeatable.";

    private final List<X25519Identity> identities = new ArrayList<>();

    public Restoring(List<Path> keyFiles) throws SieveException {
        for (Path file : keyFiles) identities.addAll(KeyFile.read(file, X25519Identity::parse));
    }

    public Decryption decryption() {
        return new Decryption(plain -> EncryptedBackend.restoring(plain, identities), EncryptedNames.EXTENSIONS);
    }

    @Override
    public void close() {
        identities.forEach(X25519Identity::close);
    }
}
