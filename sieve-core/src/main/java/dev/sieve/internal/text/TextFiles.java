package dev.sieve.internal.text;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.OptionalInt;

/** Reads small files into memory, within limits. */
public final class TextFiles {
    public static final String LONG_YAML_LINE = "the line is over 256 KiB; break it up";
    private static final int MAX_YAML_LINE_CHARS = 256 << 10;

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

    /** Finds a line that is too long for SnakeYAML, which takes quadratic time over a long word or comment. */
    public static OptionalInt firstLongYamlLine(String text) {
        Iterator<String> lines = text.lines().iterator();
        for (int number = 1; lines.hasNext(); number++) {
            if (lines.next().length() > MAX_YAML_LINE_CHARS) return OptionalInt.of(number);
        }
        return OptionalInt.empty();
    }
}
