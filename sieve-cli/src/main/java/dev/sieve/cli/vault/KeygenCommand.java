package dev.sieve.cli.vault;

import dev.sieve.SieveException;
import dev.sieve.cli.options.Usage;
import dev.sieve.cli.output.Terminal;
import dev.sieve.vault.internal.age.KeyFile;
import dev.sieve.vault.internal.age.X25519Identity;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "keygen",
        description = "Make a secret key in the age format, and print its public key, which is called a "
                + "recipient. If you lose the secret key, its files cannot be decrypted.",
        footer = "  sieve vault keygen -o vault.key > vault.pub")
final class KeygenCommand extends Subcommand {
    @Option(
            names = {"-o", "--output"},
            paramLabel = "KEY",
            description = "The new key's file, which must not exist.")
    private @Nullable Path output;

    @Option(
            names = {"-y", "--recipient-of"},
            paramLabel = "KEY",
            description = "Make no key, and print the recipient of this one.")
    private @Nullable Path existing;

    KeygenCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws SieveException {
        if (existing != null && output == null) {
            for (X25519Identity identity : KeyFile.read(existing, X25519Identity::parse)) {
                try (identity) {
                    print(identity);
                }
            }
        } else if (output != null && existing == null) {
            try (X25519Identity identity = X25519Identity.generate()) {
                save(identity, output);
                print(identity);
            }
        } else {
            throw Usage.error("give either -o KEY, to make a key, or -y KEY, to print the recipient of one");
        }
        return 0;
    }

    private static void save(X25519Identity identity, Path file) throws SieveException {
        if (file.toString().isEmpty() || file.toString().equals("-")) {
            throw Usage.error("a secret key is written only to a file; name one after -o");
        }
        try {
            KeyFile.create(file, identity);
        } catch (FileAlreadyExistsException e) {
            throw Usage.error(file + " exists, and replacing a key would lose its files; choose another name");
        } catch (IOException e) {
            throw Output.cannotWrite(file.toString(), e);
        }
    }

    private void print(X25519Identity identity) throws SieveException {
        if (terminal.result(identity.recipient().toString())) return;
        throw new SieveException(
                SieveException.Kind.STORAGE,
                "cannot write the recipient; print it again with sieve vault keygen -y KEY");
    }
}
