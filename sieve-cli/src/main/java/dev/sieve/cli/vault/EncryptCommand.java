package dev.sieve.cli.vault;

import dev.sieve.SieveException;
import dev.sieve.cli.options.Usage;
import dev.sieve.cli.output.Terminal;
import dev.sieve.vault.internal.age.Passphrase;
import dev.sieve.vault.internal.age.X25519Recipient;
import dev.sieve.vault.internal.file.Encryptor;
import dev.sieve.vault.internal.file.Parallelism;
import dev.sieve.vault.internal.file.Suite;
import java.io.IOException;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "encrypt",
        description = "Encrypt a file, a folder or a pipe for recipients, or with a passphrase.",
        footer = {
            "  sieve vault encrypt dump.sql -R vault.pub -o dump.sql.age",
            "  sieve vault encrypt reports -R vault.pub -o reports.encrypted",
            "  tar c reports | sieve vault encrypt --passphrase-file phrase.txt > reports.tar.age"
        })
final class EncryptCommand extends FilterCommand {
    @Option(
            names = {"-r", "--recipient", "-R", "--recipients-file"},
            paramLabel = "RECIPIENT",
            description = "Encrypt for this public key (age1...), or for the public keys in this file. Repeatable.")
    private List<String> recipients = new ArrayList<>();

    @Option(
            names = {"-p", "--passphrase"},
            description = "Encrypt with a passphrase instead.")
    private boolean usePassphrase;

    @Option(
            names = "--cipher",
            paramLabel = "NAME",
            converter = SuiteConverter.class,
            description = SuiteConverter.DESCRIPTION)
    private Suite suite = Suite.AGE;

    EncryptCommand(Terminal terminal) {
        super(terminal);
    }

    private boolean wantsPassphrase() throws SieveException {
        boolean wantsPassphrase = usePassphrase || !passphrase.files().isEmpty();
        if (wantsPassphrase != recipients.isEmpty()) {
            throw Usage.error(
                    wantsPassphrase
                            ? "a file is encrypted for recipients or with a passphrase, never both; give only one "
                                    + "of them"
                            : "without a recipient or a passphrase, nobody could open it; give -r RECIPIENT, from "
                                    + "sieve vault keygen, or -p for a passphrase");
        }
        return wantsPassphrase;
    }

    @Override
    int run(FolderFilter folder) throws IOException {
        try (Passphrase phrase = wantsPassphrase() ? passphrase.read(terminal, true) : null) {
            Encryptor encryptor =
                    new Encryptor(suite, phrase == null ? Recipients.of("-r", recipients) : List.of(phrase));
            return folder.run(suite.extension(), passphrase.files(), encryptor::encrypt);
        }
    }

    @Override
    void run(ReadableByteChannel in, Parallelism parallelism) throws IOException {
        boolean wantsPassphrase = wantsPassphrase();
        List<X25519Recipient> keys = Recipients.of("-r", recipients);
        try (Output out = openOutput(false, recipients.stream().map(Path::of).toList());
                Passphrase phrase = wantsPassphrase ? passphrase.read(terminal, true) : null) {
            new Encryptor(suite, phrase == null ? keys : List.of(phrase)).encrypt(in, out, parallelism);
            out.commit();
        }
    }
}
