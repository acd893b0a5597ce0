package dev.sieve.cli.vault;

import dev.sieve.SieveException;
import dev.sieve.cli.options.PasswordOptions;
import dev.sieve.cli.options.Usage;
import dev.sieve.cli.output.Terminal;
import dev.sieve.vault.internal.age.Passphrase;
import java.io.Console;
import java.nio.CharBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a passphrase comes from. It is never an argument, which every user of the machine could read. */
final class PassphraseOptions {
    private static final String VARIABLE = "SIEVE_PASSPHRASE";

    @Option(
            names = "--passphrase-file",
            paramLabel = "FILE",
            description = "Read the passphrase from this file's first line. You can also set SIEVE_PASSPHRASE, "
                    + "or type it when asked.")
    private @Nullable Path file;

    List<Path> files() {
        return file == null ? List.of() : List.of(file);
    }

    /** Says whether there is one, or a person to ask for one. */
    boolean isGiven(Terminal terminal) {
        return file != null || terminal.environment().containsKey(VARIABLE) || terminal.outIsTerminal();
    }

    /** A new one is asked for twice. */
    Passphrase read(Terminal terminal, boolean isNew) throws SieveException {
        char[] text = file != null
                ? PasswordOptions.firstLine(file)
                : terminal.environment().getOrDefault(VARIABLE, "").toCharArray();
        if (text.length == 0) text = ask(terminal, isNew);
        try {
            // Decoding has made one character of all such bytes, so that many passphrases would be the same.
            if (CharBuffer.wrap(text).chars().anyMatch(c -> c == '\ufffd' || c == '\0')) {
                throw Usage.error("the passphrase is binary, or not UTF-8; give it as UTF-8 text, or in base64");
            }
            return new Passphrase(text, Passphrase.DEFAULT_WORK_FACTOR);
        } finally {
            Arrays.fill(text, '\0');
        }
    }

    @SuppressWarnings("SystemConsoleNull") // It is null without a terminal on Java 17, and again from Java 25.
    private static char[] ask(Terminal terminal, boolean twice) throws SieveException {
        Console console = terminal.outIsTerminal() ? System.console() : null;
        if (console == null) {
            throw Usage.error("a passphrase is needed, and it is asked for only when input and output are a terminal;"
                    + " give --passphrase-file FILE, or set " + VARIABLE);
        }
        char[] text = console.readPassword("Passphrase: ");
        if (text == null || text.length == 0) throw Usage.error("the passphrase is empty; try again");
        if (!twice) return text;
        char[] again = console.readPassword("The same again: ");
        boolean same = Arrays.equals(text, again);
        if (again != null) Arrays.fill(again, '\0');
        if (same) return text;
        throw Usage.error("the two passphrases differ; try again");
    }
}
