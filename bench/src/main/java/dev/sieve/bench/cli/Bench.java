package dev.sieve.bench.cli;

import dev.sieve.bench.ciphers.CiphersCommand;
import dev.sieve.bench.edge.EdgeCommand;
import dev.sieve.bench.peers.LinkCommand;
import dev.sieve.bench.peers.MemoryCommand;
import dev.sieve.bench.peers.NightCommand;
import dev.sieve.bench.peers.PeersCommand;
import dev.sieve.bench.storage.StorageCommand;
import dev.sieve.bench.thesis.ThesisCommand;
import dev.sieve.bench.vault.AgeCommand;
import dev.sieve.bench.vault.ThreadsCommand;
import dev.sieve.internal.text.Causes;
import java.io.IOException;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The command behind {@code bench/run}. */
@Command(
        name = "bench/run",
        description = "Measures Sieve. See bench/README.md for the method.",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        subcommands = {
            PeersCommand.class,
            LinkCommand.class,
            NightCommand.class,
            dev.sieve.bench.peers.SshCommand.class,
            dev.sieve.bench.peers.BackupCommand.class,
            MemoryCommand.class,
            dev.sieve.bench.peers.MonitorCommand.class,
            ThesisCommand.class,
            ThreadsCommand.class,
            AgeCommand.class,
            CiphersCommand.class,
            StorageCommand.class,
            EdgeCommand.class,
            JmhCommand.class,
            dev.sieve.bench.policy.PolicyCommand.class,
            dev.sieve.bench.watch.WatchBench.class,
        })
public final class Bench {
    private Bench() {}

    public static void main(String[] args) {
        System.exit(commandLine().execute(args));
    }

    /** Returns the command, on which a failure to measure is one line and exit code 1. */
    public static CommandLine commandLine() {
        return new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    if (!(failure instanceof IOException)) throw failure;
                    command.getErr().println("bench: " + Causes.of(failure));
                    return 1;
                });
    }
}
