package dev.sieve.cli;

import dev.sieve.SieveException;
import dev.sieve.cli.options.ConnectionOptions;
import dev.sieve.cli.options.OutputOptions;
import dev.sieve.cli.output.Terminal;
import dev.sieve.cli.output.TransferOutput;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "rm",
        description = "Remove remote files and folders. A server needs --allow-delete.",
        customSynopsis = "sieve rm [OPTIONS] REMOTE...",
        footerHeading = "%nExample:%n",
        footer = "  sieve rm -r archive.example.org:snapshots/2026-01-31 --keys client.p12")
final class RemoveCommand extends ConfiguredCommand {
    @Parameters(
            paramLabel = "REMOTE",
            arity = "1..*",
            description = "Names on one machine, as USER@HOST:PATH for ssh, or HOST:PATH or "
                    + "sieve://HOST:PORT/PATH for a server.")
    private List<String> places = new ArrayList<>();

    @Option(
            names = {"-r", "-R", "--recursive"},
            description = "Remove a folder and everything in it.")
    private boolean recursive;

    @Option(
            names = {"-n", "--dry-run"},
            description = "Say what would be removed, and change nothing.")
    private boolean dryRun;

    @Mixin
    private OutputOptions output = new OutputOptions();

    @Mixin
    private ConnectionOptions connection = new ConnectionOptions();

    RemoveCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    String remoteArgument() {
        return places.isEmpty() ? "" : places.get(0);
    }

    @Override
    public Integer call() throws SieveException {
        List<String> paths = pathsOnOneServer(places);
        return Transfers.run(
                connection
                        .builder(place(remoteArgument()), terminal.environment())
                        .dryRun(dryRun),
                new TransferOutput(terminal, output.style(), "", dryRun, false),
                client -> client.remove(paths, recursive));
    }
}
