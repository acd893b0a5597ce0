package dev.sieve.cli.vault;

import dev.sieve.cli.output.Terminal;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** A command under {@code sieve vault} or {@code sieve edge}. They share the layout of their help. */
@Command(sortOptions = false, usageHelpWidth = 100, footerHeading = "%nExample:%n")
abstract class Subcommand implements Callable<Integer> {
    final Terminal terminal;

    Subcommand(Terminal terminal) {
        this.terminal = terminal;
    }
}
