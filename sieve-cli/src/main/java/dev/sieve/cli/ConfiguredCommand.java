package dev.sieve.cli;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveException;
import dev.sieve.cli.options.Defaults;
import dev.sieve.cli.options.Remote;
import dev.sieve.cli.options.Usage;
import dev.sieve.cli.output.Terminal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A command whose options may also come from the environment and the config file. */
@Command(sortOptions = false, abbreviateSynopsis = true, usageHelpWidth = 100)
abstract class ConfiguredCommand implements Callable<Integer> {
    final Terminal terminal;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            order = Commands.LAST_OPTION - 1,
            description = "Settings and named remotes (default: ~/.config/sieve/config.yaml).")
    @SuppressWarnings("UnusedVariable") // Defaults reads it from the parse.
    private @Nullable Path configPath;

    private @Nullable Defaults defaults;

    ConfiguredCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Returns the argument that names the remote place, whose settings apply, or else nothing. */
    String remoteArgument() {
        return "";
    }

    final void configure(Defaults found) {
        defaults = found;
    }

    final Remote place(String argument) throws SieveException {
        return requireNonNull(defaults).place(argument);
    }

    final List<String> pathsOnOneServer(List<String> arguments) throws SieveException {
        Remote first = place(arguments.get(0));
        List<String> paths = new ArrayList<>();
        for (String argument : arguments) {
            Remote remote = place(argument);
            if (!remote.server().equals(first.server()))
                throw Usage.error("the sources are on different machines; run the command once for each machine");
            paths.add(remote.path());
        }
        return paths;
    }
}
