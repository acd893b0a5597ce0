package dev.sieve.sim;

import dev.sieve.SieveException;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.text.EncodedText;
import dev.sieve.internal.text.Printable;
import dev.sieve.internal.text.TextFiles;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * A user's text file, whichever way an editor or a shell encoded it, and the errors that point into it. It stays in
 * bytes and is decoded for each pass, since one letter beyond Latin-1 would double the size of a string.
 */
final class InputText {
    private static final int MAX_MEBIBYTES = 32;
    private static final int MAX_QUOTED_CHARS = 40;

    private final String name;
    private final EncodedText text;

    InputText(String name, byte[] bytes) {
        this.name = name;
        text = new EncodedText(bytes);
    }

    static InputText read(Path file) throws SieveException {
        String name = Printable.of(file.toString());
        String fault;
        try {
            byte[] bytes = TextFiles.readUpTo(file, (MAX_MEBIBYTES << 20) + 1);
            InputText input = new InputText(name, bytes);
            if (bytes.length > MAX_MEBIBYTES << 20)
                fault = " is larger than " + MAX_MEBIBYTES + " MiB; give a part of it";
            else if (input.holdsNul()) fault = " is not text, or is UTF-16 without a byte order mark; save it as UTF-8";
            else return input;
        } catch (IOException e) {
            throw usage("cannot read " + name + ": " + Printable.of(Causes.of(e)) + "; check the path");
        }
        throw usage(name + fault);
    }

    /** Only digits and ASCII names are read, so the letters of an 8-bit code page may be lost. */
    Reader reader() {
        return new SiftingReader(text.reader()) {
            /** Files joined with cat have a byte-order mark at each seam. DOS ends a file with Ctrl-Z. */
            @Override
            boolean keeps(char c) {
                return c != '\ufeff' && c != '\u001a';
            }
        };
    }

    /** Holds one line at a time, so the caller first makes sure that none is very long. */
    Stream<String> lines() {
        return new BufferedReader(reader()).lines();
    }

    private boolean holdsNul() throws IOException {
        Reader nuls = new SiftingReader(text.reader()) {
            @Override
            boolean keeps(char c) {
                return c == '\0';
            }
        };
        return new BufferedReader(nuls).read() >= 0;
    }

    SieveException error(String problem) {
        return usage(name + ": " + problem);
    }

    SieveException error(int line, String problem) {
        return usage(name + " line " + line + ": " + problem);
    }

    static String quote(String value) {
        String shown = value.length() > MAX_QUOTED_CHARS ? value.substring(0, MAX_QUOTED_CHARS) + "..." : value;
        return "'" + Printable.of(shown) + "'";
    }

    private static SieveException usage(String message) {
        return new SieveException(SieveException.Kind.USAGE, message);
    }
}
