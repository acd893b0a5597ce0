package dev.sieve.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sieve.internal.text.Causes;
import dev.sieve.internal.text.Printable;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.util.Map;

/**
 * A command's surroundings: its streams and its environment. Text is UTF-8 whatever the locale.
 *
 * @param outIsTerminal whether a person reads standard output
 * @param errIsTerminal whether a person reads standard error
 */
public record Terminal(
        InputStream in,
        OutputStream rawOut,
        OutputStream rawErr,
        Map<String, String> environment,
        boolean outIsTerminal,
        boolean errIsTerminal) {

    public Terminal {
        rawOut = new CheckedOutput(rawOut);
    }

    /** Java 17 cannot ask about one stream, so the launcher passes the descriptors that are terminals. */
    public static Terminal ofProcess() {
        String terminals = System.getProperty("sieve.terminals", "");
        Map<String, String> environment = System.getenv();
        boolean capable = !"dumb".equals(environment.get("TERM"));
        return new Terminal(
                new FileInputStream(FileDescriptor.in),
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                environment,
                capable && terminals.contains("1"),
                capable && terminals.contains("2"));
    }

    public boolean hasColour() {
        return outIsTerminal && environment.getOrDefault("NO_COLOR", "").isEmpty();
    }

    /**
     * Prints a line of results, or returns false. It does not throw, because a transfer matters more than its report.
     * Text from users must have been through {@link Printable}.
     */
    public boolean result(String line) {
        write(rawOut, line + "\n");
        return !reportLostOutput();
    }

    /** Says whether anything written to standard output was lost, and tells the user the first time. */
    public boolean reportLostOutput() {
        CheckedOutput out = (CheckedOutput) rawOut;
        IOException failure = out.failure();
        if (failure != null && !out.reported.getAndSet(true)) {
            note("cannot write to standard output: " + Causes.of(failure) + "; check where it goes");
        }
        return failure != null;
    }

    /** Prints a note or an error as one line, whatever it holds. */
    public void note(String text) {
        status("sieve: " + Printable.of(FlagAdvice.reword(text)) + "\n");
    }

    /** Writes to standard error as it is. */
    public void status(String text) {
        write(rawErr, text);
    }

    public PrintWriter outWriter() {
        return new PrintWriter(rawOut, false, UTF_8);
    }

    public PrintWriter errWriter() {
        return new PrintWriter(rawErr, true, UTF_8);
    }

    private static void write(OutputStream stream, String text) {
        try {
            stream.write(text.getBytes(UTF_8));
            stream.flush();
        } catch (IOException e) {
            // Standard output remembers its failure, and one of standard error cannot be told to anyone.
        }
    }
}
