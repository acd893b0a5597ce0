package dev.sieve.cli;

import dev.sieve.cli.output.ManPage;
import dev.sieve.cli.output.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import picocli.AutoComplete;
import picocli.CommandLine;

/** What the build runs to write the man pages and shell completions, from the same table as {@code --help}. */
public final class Manuals {
    /** Picocli's script serves zsh too, but zsh wants a file in which it finds a function of its own. */
    private static final String ZSH = """
            #compdef sieve
            source "${${(%):-%x}:A:h:h:h}/bash-completion/completions/sieve"
            _bash_complete -F _complete_sieve -o default
            """;

    private Manuals() {}

    /** Takes the {@code share} folder and the version. */
    public static void main(String[] args) throws IOException {
        Path share = Path.of(args[0]);
        CommandLine sieve = new Commands(Terminal.ofProcess()).all();
        // Sources are text to picocli, since they may be remote, and it would stop the shell from offering files.
        String bash = AutoComplete.bash("sieve", sieve).replaceAll("(?m)^.*compopt \\+o default\n", "");
        write(share.resolve("bash-completion/completions/sieve"), bash);
        write(share.resolve("zsh/site-functions/_sieve"), ZSH);
        writePages(share.resolve("man/man1"), sieve, args[1]);
    }

    private static void writePages(Path folder, CommandLine command, String version) throws IOException {
        write(folder.resolve(ManPage.nameOf(command) + ".1"), ManPage.of(command, version));
        for (CommandLine each : command.getSubcommands().values()) writePages(folder, each, version);
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(Objects.requireNonNull(file.getParent()));
        Files.writeString(file, text);
    }
}
