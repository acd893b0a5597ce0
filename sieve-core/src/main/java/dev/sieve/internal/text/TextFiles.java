package dev.sieve.internal.text;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads small files into memory. */
public final class TextFiles {
    private TextFiles() {}

    /** Reads up to a limit from any stream. The file streams of some JDKs seek to do that, which fails on a pipe. */
    public static byte[] readUpTo(InputStream in, int limit) throws IOException {
        return new FilterInputStream(in) {}.readNBytes(limit);
    }

    public static byte[] readUpTo(Path file, int limit) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return readUpTo(in, limit);
        }
    }
}
