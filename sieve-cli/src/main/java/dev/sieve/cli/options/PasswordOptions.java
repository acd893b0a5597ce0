package dev.sieve.cli.options;

import dev.sieve.SieveException;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.text.EncodedText;
import dev.sieve.internal.text.TextFiles;
import java.io.IOException;
import java.nio.CharBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a keystore's password comes from. It is never an argument, which every user of the machine could read. */
public final class PasswordOptions {
    static final String VARIABLE = "SIEVE_KEYSTORE_PASSWORD";

    private static final int MAX_BYTES = 4096;

    @Option(
            names = "--password-file",
            paramLabel = "FILE",
            description = "Read the password of the keys from this file's first line, or set SIEVE_KEYSTORE_PASSWORD.")
    private @Nullable Path file;

    /** Returns the password, empty if there is none. The caller wipes it. */
    public char[] read(Map<String, String> environment) throws SieveException {
        return file == null ? environment.getOrDefault(VARIABLE, "").toCharArray() : firstLine(file);
    }

    /** Returns the password in a file, which is not empty. The caller wipes it. */
    public static char[] firstLine(Path file) throws SieveException {
        byte[] bytes;
        try {
            bytes = TextFiles.readUpTo(file, MAX_BYTES + 1);
        } catch (IOException e) {
            throw Usage.error("cannot read the password file " + file + ": " + Causes.of(e) + "; check the name");
        }
        if (bytes.length > MAX_BYTES) throw Usage.error(file + " is over 4 KiB; is it really a password file?");
        CharBuffer text = new EncodedText(bytes).decode();
        int end = 0;
        while (end < text.limit() && text.get(end) != '\n' && text.get(end) != '\r') end++;
        char[] password = Arrays.copyOf(text.array(), end);
        Arrays.fill(bytes, (byte) 0);
        Arrays.fill(text.array(), '\0');
        if (password.length == 0) throw Usage.error("the first line of " + file + " is empty; put the password there");
        return password;
    }
}
