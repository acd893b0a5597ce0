package dev.sieve.cli;

import dev.sieve.SieveException;
import dev.sieve.cli.options.Usage;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParseResult;

/** What to tell someone who has brought a flag along from an rsync command line. */
final class RsyncHabits {
    private static final List<String> COMMANDS = List.of("send", "get", "watch");

    private RsyncHabits() {}

    /** As in rsync, {@code -h} asks for help when it stands alone, and otherwise for readable sizes. */
    static boolean asksForHelp(String[] arguments) {
        return arguments.length == 1 && arguments[0].equals("-h");
    }

    /** Refuses rsync's flags that are digits, which the parser takes for negative numbers and so for names. */
    static void refuseDigits(ParseResult parsed) throws SieveException {
        List<String> typed = parsed.originalArgs();
        List<String> beforeNames = typed.contains("--") ? typed.subList(0, typed.indexOf("--")) : typed;
        for (PositionalParamSpec names : parsed.matchedPositionalsSet()) {
            for (String name : names.originalStringValues()) {
                if (!name.matches("-[0468]") || !beforeNames.contains(name)) continue;
                String refusal = refusal(parsed.commandSpec().commandLine(), name);
                if (refusal != null) throw Usage.error(refusal);
            }
        }
    }

    /** Returns the error for an argument that the command does not know, or null if it is no flag of rsync's. */
    static @Nullable String refusal(CommandLine command, String argument) {
        if (!COMMANDS.contains(command.getCommandName())) return null;
        String flag = argument.split("=", -1)[0];
        if (!flag.startsWith("--")) {
            // In a bundle such as -avxP, the first letter that is no option is the one to name.
            for (char letter : flag.substring(1).toCharArray()) {
                if (command.getCommandSpec().posixOptionsMap().containsKey(letter)) continue;
                flag = "-" + letter;
                break;
            }
        }
        String advice = adviceFor(flag);
        return advice == null ? null : command.getCommandName() + " does not support " + flag + "; " + advice;
    }

    private static @Nullable String adviceFor(String flag) {
        return switch (flag) {
            case "--delete", "--delete-excluded", "--max-delete", "--link-dest" -> "use send to keep a mirror";
            case "--rsync-path" -> "write --sieve-path";
            case "-f", "--filter", "-F" -> "write its rules with --include, --exclude and --exclude-from";
            case "-C", "--cvs-exclude" -> "list the names in a file, and give --exclude-from";
            case "-x", "--one-file-system" -> "--exclude what is in the mount points, such as '/proc/*'";
            case "-R", "--relative" -> "list the names with --files-from, which keeps their folders";
            case "-d", "--dirs", "--list-only" -> "use sieve ls to look, or --exclude '/*/*' to send one level";
            case "-b", "--backup", "--backup-dir", "--suffix" ->
                "give the receiver --on-exists version, or keep snapshots with --link-dest";
            case "--ignore-existing" -> "give the receiver --on-exists keep";
            case "--existing", "--ignore-non-existing", "--max-size", "--min-size", "-m", "--prune-empty-dirs" ->
                "choose the names with find, and give them with --files-from";
            case "--size-only" -> "give --modify-window if the times are a little off, or else --checksum";
            case "-I", "--ignore-times" -> "give --checksum";
            case "--inplace", "--append", "--append-verify", "--delay-updates", "--partial-dir", "-T", "--temp-dir" ->
                "leave it out, as a file is written under a hidden name, resumes, and appears whole";
            case "--compare-dest", "--copy-dest", "-y", "--fuzzy" -> "use --link-dest, or leave it out";
            case "--ignore-errors", "--force" ->
                "leave it out, as --delete goes on after errors and spares only what could not be read";
            case "--chmod", "--chown", "--usermap", "--groupmap", "-E", "--executability" ->
                "change modes and owners at the source, or with serve --on-receive";
            case "--super", "--fake-super" ->
                "leave it out, as a server records owners beside each file, or applies them with --allow-owners";
            case "-k", "--copy-dirlinks", "--copy-unsafe-links" -> "give --copy-links, which follows every link";
            case "-K", "--keep-dirlinks" -> "name the folder that the link leads to as the destination";
            case "--safe-links", "--munge-links" -> "leave it out, as a receiver passes over links that lead outside";
            case "-O", "--omit-dir-times", "-J", "--omit-link-times", "--no-perms", "--no-times", "--no-p", "--no-t" ->
                "leave it out, as modes and times always go, and one that cannot be set is only a warning";
            case "-U", "--atimes", "-N", "--crtimes" -> "leave it out, as only the time of modification is kept";
            case "--no-whole-file", "--no-W" -> "give --delta";
            case "-B", "--block-size" -> "leave it out, as the size of a file decides that of its chunks";
            case "--compress-level", "--compress-choice", "--zc", "--zl", "--skip-compress" ->
                "give --compress-secure, which uses zstd where that helps";
            case "--info", "--debug", "--out-format", "--log-file", "--log-file-format", "-8", "--8-bit-output" ->
                "give -v, --itemize-changes or --json, and redirect the output";
            case "--no-o", "--no-owner", "--no-g", "--no-group", "--no-D", "--no-devices", "--no-specials" ->
                "write -p in place of -a, and add those of -o, -g and -D that you want";
            case "--devices", "--specials" -> "give -D, which keeps devices, pipes and sockets";
            case "-0" -> "write --from0";
            case "-@" -> "write --modify-window";
            case "-4", "-6", "--ipv4", "--ipv6" -> "write the server's address in place of its name";
            case "--no-i-r",
                    "--no-inc-recursive",
                    "--no-z",
                    "--no-compress",
                    "--preallocate",
                    "--checksum-choice",
                    "--cc" -> "leave it out, as it does not change what is stored";
            case "--ignore-missing-args", "--delete-missing-args" ->
                "name only sources that exist, and remove with sieve rm";
            case "--contimeout" -> "give --timeout";
            case "--mkpath" -> "leave it out, as the destination's folders are always made";
            case "--remove-sent-files" -> "give --remove-source-files";
            case "--iconv" -> "leave it out, as names keep their bytes";
            default -> null;
        };
    }
}
