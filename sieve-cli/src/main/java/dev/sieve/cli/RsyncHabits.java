package dev.sieve.cli;

import dev.sieve.SieveException;
import dev.sieve.cli.options.Usage;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** What to tell someone who has brought a flag along from an rsync command line. */
final class RsyncHabits {
    private static final List<String> COMMANDS = List.of("send", "get", "watch");

    private RsyncHabits() {}

    /** Takes the arguments that asked for help. A job that says {@code -avh} would send nothing, and exit 0. */
    static void refuseHelpInBundle(CommandLine command, List<String> arguments) throws SieveException {
        if (!COMMANDS.contains(command.getCommandName())) return;
        if (arguments.contains("-h") || arguments.contains("--help")) return;
        throw Usage.error("-h asks for help here, not for readable sizes; leave it out, or give it alone");
    }

    /** Returns the next step after an unknown option, or null if it is no habit that we know. */
    static @Nullable String advice(CommandLine command, String argument) {
        if (!COMMANDS.contains(command.getCommandName())) return null;
        String flag = argument.split("=", -1)[0];
        if (flag.startsWith("--delete")) return "leave it out, as Sieve deletes nothing at the destination";
        return switch (flag) {
            case "-P", "--partial", "--progress" -> "leave it out, as files resume anyway and a terminal gets a bar";
            case "-e", "--rsh" -> "give --keys instead, as Sieve dials sieve serve and not ssh";
            case "--include" -> "write --exclude '+ PATTERN'";
            default -> null;
        };
    }
}
