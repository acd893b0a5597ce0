package dev.sieve.sim;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sieve.SieveException;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.text.Printable;
import dev.sieve.internal.text.TextFiles;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Arrays;

/** A user's text file, whichever way an editor or a shell encoded it, and the errors that point into it. */
record InputText(String name, String text) {
    private static final int MAX_MEBIBYTES = 32;
    private static final int MAX_QUOTED_CHARS = 40;
    private static final byte[] MARK = "\ufeff".getBytes(UTF_8);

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
        // Files joined with cat have a byte-order mark at each seam. DOS ends a file with Ctrl-Z.
        // The usual one is skipped before decoding, as it would double the size of the text in memory.
        int start =
                Arrays.equals(bytes, 0, Math.min(bytes.length, MARK.length), MARK, 0, MARK.length) ? MARK.length : 0;
        String text = new String(bytes, start, bytes.length - start, charset(bytes))
                .replace("\ufeff", "")
                .replace("\u001a", "");
        if (text.indexOf(0) >= 0) throw usage(name + " is not text; save it as plain text in UTF-8");
        return new InputText(name, text);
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
