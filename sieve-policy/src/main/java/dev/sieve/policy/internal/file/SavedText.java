package dev.sieve.policy.internal.file;

import static java.nio.charset.StandardCharsets.UTF_16;

import dev.sieve.internal.text.TextFiles;
import dev.sieve.policy.internal.text.Limits;
import dev.sieve.policy.internal.text.Text;
import java.io.IOException;
import java.nio.file.Path;

/** Reads a policy or a list of keywords as an editor saved it. */
public final class SavedText {
    private SavedText() {}

    /** Throws an exception whose message gives the cause, without the file's name. */
    public static String read(Path file, int maxBytes) throws IOException {
        byte[] bytes = TextFiles.readUpTo(file, maxBytes + 1);
        if (bytes.length > maxBytes) throw new IOException("it is larger than " + Limits.inWords(maxBytes));
        String text = decode(bytes);
        if (text.chars().anyMatch(c -> c < '\t')) throw new IOException("it is not text; save it as UTF-8");
        return text;
    }

    /** Decodes UTF-8, Windows-1252 or UTF-16, and drops the byte order mark. */
    static String decode(byte[] bytes) {
        if (TextFiles.isUtf16(bytes)) return new String(bytes, UTF_16);
        Text text = new Text(bytes, 0, bytes.length);
        return text.string(text.afterMark(), text.to);
    }
}
