package dev.sieve.sim;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sieve.SieveException;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.text.Printable;
import dev.sieve.internal.text.TextFiles;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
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
    private final byte[] bytes;

    InputText(String name, byte[] bytes) {
        this.name = name;
        this.bytes = bytes;
    }

    static InputText read(Path file) throws SieveException {
        String name = Printable.of(file.toString());
        byte[] bytes;
        try {
            bytes = TextFiles.readUpTo(file, (MAX_MEBIBYTES << 20) + 1);
        } catch (IOException e) {
            throw usage("cannot read " + name + ": " + Printable.of(Causes.of(e)) + "; check the path");
        }
        if (bytes.length > MAX_MEBIBYTES << 20) {
            throw usage(name + " is larger than " + MAX_MEBIBYTES + " MiB; give a part of it");
        }
        InputText input = new InputText(name, bytes);
        if (input.holdsNul()) throw usage(name + " is not text; save it as plain text in UTF-8");
        return input;
    }

    Reader reader() {
        Reader decoded = new InputStreamReader(new ByteArrayInputStream(bytes), charset(bytes));
        return new SiftingReader(decoded) {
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

    private boolean holdsNul() {
        int width = charset(bytes).equals(UTF_8) ? 1 : 2;
        for (int at = 0; at + width <= bytes.length; at += width) {
            if (bytes[at] == 0 && bytes[at + width - 1] == 0) return true;
        }
        return false;
    }

    /** Only digits and ASCII names are read, so UTF-8 also serves for the 8-bit code pages. */
    private static Charset charset(byte[] bytes) {
        if (bytes.length < 2) return UTF_8;
        if (bytes[0] == (byte) 0xfe || bytes[0] == 0) return UTF_16BE;
        return bytes[0] == (byte) 0xff || bytes[1] == 0 ? UTF_16LE : UTF_8;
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
