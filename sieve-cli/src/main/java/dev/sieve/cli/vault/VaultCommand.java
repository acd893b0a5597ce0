package dev.sieve.cli.vault;

import dev.sieve.cli.output.Terminal;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        name = "vault",
        description = "Encrypt and decrypt files, in the age format by default.",
        synopsisSubcommandLabel = "COMMAND",
        footerHeading = "%nExample:%n",
        footer = {
            "  sieve vault keygen -o vault.key > vault.pub",
            "  sieve vault encrypt dump.sql -R vault.pub -o dump.sql.age",
            "  sieve vault decrypt dump.sql.age -i vault.key -o dump.sql"
        })
public final class VaultCommand {
    private VaultCommand() {}

    public static CommandLine build(Terminal terminal) {
        return new CommandLine(new VaultCommand())
                .addSubcommand(new KeygenCommand(terminal))
                .addSubcommand(new EncryptCommand(terminal))
                .addSubcommand(new DecryptCommand(terminal))
                .addSubcommand(new VaultServeCommand(terminal));
    }
}
