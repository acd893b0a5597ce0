package dev.sieve.cli.vault;

import dev.sieve.cli.output.Terminal;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        name = "edge",
        description = "Share encrypted files through a server that cannot read them (experimental).",
        synopsisSubcommandLabel = "COMMAND",
        usageHelpWidth = 100,
        footerHeading = "%nExample:%n",
        footer = {
            "  sieve edge grant -i vault.key --edge-share shares/alice --viewer-share alice.share",
            "  sieve edge serve /srv/vault --shares shares --listen 7484",
            "  sieve edge fetch http://127.0.0.1:7484/talk.mp4 --share alice.share -o talk.mp4"
        })
public final class EdgeCommand {
    private EdgeCommand() {}

    public static CommandLine build(Terminal terminal) {
        return new CommandLine(new EdgeCommand())
                .addSubcommand(new GrantCommand(terminal))
                .addSubcommand(new EdgeServeCommand(terminal))
                .addSubcommand(new FetchCommand(terminal))
                .addSubcommand(new PlayCommand(terminal));
    }
}
