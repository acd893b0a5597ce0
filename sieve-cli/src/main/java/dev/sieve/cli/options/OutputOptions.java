package dev.sieve.cli.options;

import dev.sieve.cli.output.TransferOutput;
import picocli.CommandLine.Option;

/** How much a command says, and to whom. */
public final class OutputOptions {
    @Option(names = "--json", description = "Print JSON Lines: an event for each file, then a summary.")
    private boolean json;

    @Option(
            names = {"-q", "--quiet"},
            description = "Print only warnings and errors.")
    private boolean quiet;

    @Option(
            names = {"-v", "--verbose"},
            description = "Name each file, and print every note.")
    private boolean verbose;

    public TransferOutput.Style style() {
        if (json) return TransferOutput.Style.JSON;
        if (quiet) return TransferOutput.Style.QUIET;
        return verbose ? TransferOutput.Style.VERBOSE : TransferOutput.Style.TEXT;
    }
}
