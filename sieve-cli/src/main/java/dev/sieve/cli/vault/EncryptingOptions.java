package dev.sieve.cli.vault;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveException;
import dev.sieve.cli.options.Usage;
import dev.sieve.internal.store.Backend;
import dev.sieve.vault.internal.backend.EncryptedBackend;
import dev.sieve.vault.internal.file.Encryptor;
import dev.sieve.vault.internal.file.Suite;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Encryption on the sender. Without the flag, it loads nothing of the vault. */
public final class EncryptingOptions {
    @Option(
            names = "--encrypt-to",
            paramLabel = "RECIPIENT",
            description = "Encrypt files before they leave, for this age public key, or for the public keys in "
                    + "this file. Repeatable.")
    private List<String> recipients = new ArrayList<>();

    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec command;

    /** Returns what makes a local backend read as ciphertext, if anything. It refuses the flags that cannot work with that. */
    public @Nullable UnaryOperator<Backend> wrapper() throws SieveException {
        if (recipients.isEmpty()) return null;
        for (OptionSpec option :
                requireNonNull(command).commandLine().getParseResult().matchedOptions()) {
            String reason = objectionTo(option.longestName());
            if (reason != null && !Boolean.FALSE.equals(option.getValue()))
                throw Usage.error(
                        option.longestName() + " cannot work with --encrypt-to: " + reason + "; drop one of them");
        }
        Encryptor encryptor = new Encryptor(Suite.AGE, Recipients.of("--encrypt-to", recipients));
        return plain -> EncryptedBackend.sending(plain, encryptor);
    }

    private static @Nullable String objectionTo(String flag) {
        return switch (flag) {
            case "--checksum" ->
                "the server cannot compare content that it cannot read (sieve verify compares it, and --re-encrypt sends every file)";
            case "--delta" -> "a changed file gets a new key, and so shares no bytes with the stored one";
            case "--compress", "--compress-secure" -> "encrypted bytes do not compress";
            case "--marked", "--tags", "--policy", "--inspectable" ->
                "all of a file is encrypted, so no part of it can be marked or inspected";
            default -> null;
        };
    }
}
