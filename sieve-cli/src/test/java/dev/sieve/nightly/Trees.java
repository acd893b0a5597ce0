package dev.sieve.nightly;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.internal.os.Sha256;
import dev.sieve.internal.store.RawPaths;
import dev.sieve.rig.Rig;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** Looks at folders as a user would. */
final class Trees {
    private Trees() {}

    /** Returns a line for all under a folder, with what a copy must keep. */
    static List<String> describe(Path folder) throws IOException {
        List<String> lines = new ArrayList<>();
        try (Stream<Path> all = Files.walk(folder)) {
            for (Path path : all.skip(1).sorted().toList()) {
                lines.add(RawPaths.text(folder.relativize(path)) + " " + state(path));
            }
        }
        return lines;
    }

    /** As {@link #describe}, with the names alone. */
    static List<String> names(Path folder) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.skip(1)
                    .map(path -> RawPaths.text(folder.relativize(path)))
                    .sorted()
                    .toList();
        }
    }

    private static String state(Path path) throws IOException {
        if (Files.isSymbolicLink(path)) return "-> " + RawPaths.text(Files.readSymbolicLink(path));
        String content = Files.isDirectory(path)
                ? "folder"
                : HexFormat.of().formatHex(Sha256.ofJdk().digest(Files.readAllBytes(path)));
        return Integer.toOctalString(mode(path)) + " " + Files.getLastModifiedTime(path) + " " + content;
    }

    static int mode(Path path) throws IOException {
        return (Integer) Files.getAttribute(path, "unix:mode") & 07777;
    }

    static void chmod(Path path, int mode) throws IOException {
        Files.setAttribute(path, "unix:mode", mode);
    }

    /** Changes one byte, and leaves the size and the time as they were. */
    static void flip(Path file, long position) throws IOException {
        FileTime time = Files.getLastModifiedTime(file);
        try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
            open.seek(position);
            int old = open.read();
            open.seek(position);
            open.write(~old);
        }
        Files.setLastModifiedTime(file, time);
    }

    static void writeAt(Path file, long position, byte[] content) throws IOException {
        try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
            open.seek(position);
            open.write(content);
        }
    }

    /** Lists the partial files directly in a folder, in which a receiver may be at work. */
    static List<Path> partials(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) return List.of();
        try (Stream<Path> all = Files.list(folder)) {
            return all.filter(path -> path.toString().endsWith(".part")).toList();
        }
    }

    /** Waits for a partial file of at least this size. */
    static Path awaitPartial(Path folder, long bytes) throws Exception {
        Rig.await(
                "a partial file",
                () -> partials(folder).stream().anyMatch(path -> path.toFile().length() >= bytes));
        return partials(folder).get(0);
    }

    static void assertSame(Path copy, Path original) throws IOException {
        assertThat(Files.mismatch(copy, original))
                .as("where %s first differs", copy)
                .isEqualTo(-1);
    }
}
