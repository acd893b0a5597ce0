package dev.sieve.vault.internal.age;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sieve.SieveException;
import dev.sieve.internal.store.AtomicFile;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.text.EncodedText;
import dev.sieve.internal.text.TextFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** A text file of keys, one to a line, with blank lines and {@code #} comments between them. */
public final class KeyFile {
    private static final int MAX_BYTES = 1 << 20;

    private KeyFile() {}

    /** Writes a key as age-keygen does, for its owner alone, and refuses to replace a file. */
    public static void create(Path file, X25519Identity identity) throws IOException {
        String text = "# created: " + Instant.now().truncatedTo(ChronoUnit.SECONDS) + "\n# public key: "
                + identity.recipient() + "\n" + identity.exposeText() + "\n";
        AtomicFile.createSecret(file, text.getBytes(US_ASCII));
    }

    /** Returns its keys, of which there is at least one. The parser refuses with an IllegalArgumentException. */
    public static <T> List<T> read(Path file, Function<String, T> parser) throws SieveException {
        return read(
                file,
                "holds no key; make one with sieve vault keygen, or print the public half of one with keygen -y",
                parser);
    }

    /** As above, with other words for a file that is empty. */
    public static <T> List<T> read(Path file, String ifEmpty, Function<String, T> parser) throws SieveException {
        List<T> keys = new ArrayList<>();
        List<String> lines = text(file).lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            // Files that were joined have a byte order mark each, and web pages add no-break spaces.
            String line =
                    lines.get(i).replace('\ufeff', ' ').replace('\u00a0', ' ').strip();
            if (line.isEmpty() || line.startsWith("#")) continue;
            if (keys.size() == Header.MAX_STANZAS) throw refusal(file + " has over 1,024 keys; give fewer");
            try {
                keys.add(parser.apply(line));
            } catch (IllegalArgumentException wrong) {
                throw refusal(file + ", line " + (i + 1) + ": " + wrong.getMessage());
            }
        }
        if (keys.isEmpty()) throw refusal(file + " " + ifEmpty);
        return keys;
    }

    private static String text(Path file) throws SieveException {
        if (file.toString().toUpperCase(Locale.ROOT).contains(X25519Identity.PREFIX + "1")) {
            throw refusal("a secret key was given in place of a file's name; save it in a file, and name that");
        }
        byte[] bytes;
        try {
            bytes = TextFiles.readUpTo(file, MAX_BYTES + 1);
        } catch (IOException e) {
            throw refusal("cannot read " + file + ": " + Causes.of(e) + "; check the name");
        }
        if (bytes.length > MAX_BYTES) throw refusal(file + " is over 1 MiB; is it really a file of keys?");
        String text = new EncodedText(bytes).decode().toString();
        Arrays.fill(bytes, (byte) 0);
        if (text.contains("\0")) {
            throw refusal(file + " is binary, or UTF-16 without a byte order mark; give keys as UTF-8 text");
        }
        return text;
    }

    private static SieveException refusal(String message) {
        return new SieveException(SieveException.Kind.USAGE, message);
    }
}
