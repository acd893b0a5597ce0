package dev.sieve.bench.process;

import static dev.sieve.bench.process.Programs.words;

import dev.sieve.bench.Scratch;
import dev.sieve.bench.Texts;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Puts the machine's memory into a known state before a measurement. */
public final class Pages {
    private static final int PAGE_BYTES = 4096;

    private Pages() {}

    /**
     * Leaves free pages that were touched a moment ago. A virtual machine may hand idle pages to its host, and the
     * first touch of those is very slow.
     */
    public static void touch(Scratch memory, long bytes) throws IOException {
        Path filler = memory.path().resolve("filler");
        // Only long free runs are handed back, so a page is kept after each megabyte until the next time.
        try (OutputStream freed = Files.newOutputStream(filler);
                OutputStream kept = Files.newOutputStream(memory.path().resolve("pins"))) {
            byte[] zeros = new byte[Texts.MEGABYTE];
            for (long written = 0; written <= bytes; written += zeros.length) {
                freed.write(zeros);
                kept.write(zeros, 0, PAGE_BYTES);
            }
        }
        Files.delete(filler);
    }

    /** Drops the files of one folder from the page cache, and no others. Throws if any of their pages stay. */
    public static void evict(Path folder, Scratch logs) throws IOException {
        Programs.require("dd", "fincore");
        try (Stream<Path> all = Files.walk(folder)) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                Programs.run(words("dd of=%s oflag=nocache conv=notrunc,fdatasync count=0", file), logs.path());
                if (!Programs.run(words("fincore -nro PAGES %s", file), logs.path())
                        .strip()
                        .equals("0")) {
                    throw new IOException(file + " stays in memory; give --disk a folder on a real disk");
                }
            }
        }
    }
}
