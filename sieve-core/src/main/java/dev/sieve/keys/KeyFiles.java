package dev.sieve.keys;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.sieve.SieveException;
import dev.sieve.internal.store.OwnerOnly;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.text.Printable;
import dev.sieve.internal.text.TextFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;

/** Reads key material within a limit, and keeps its folder for its owner alone. */
final class KeyFiles {
    static final int MAX_KEY_FILE_MIB = 1;
    static final int MAX_LIST_MIB = 16;

    private KeyFiles() {}

    static byte[] read(Path file, int limitMib) throws IOException {
        byte[] bytes = TextFiles.readUpTo(file, (limitMib << 20) + 1);
        if (bytes.length > limitMib << 20) throw new IOException("it is larger than " + limitMib + " MiB");
        return bytes;
    }

    static byte[] readKeyFile(Path file) throws SieveException {
        try {
            return read(file, MAX_KEY_FILE_MIB);
        } catch (IOException e) {
            throw usage(
                    "cannot read " + file + ": " + Causes.of(e) + "; check the path, or make keys with"
                            + " 'sieve keys init DIR'",
                    e);
        }
    }

    /** Creates a folder for its owner alone. One that exists keeps its mode. */
    static void createFolder(Path dir) throws IOException {
        if (Files.isDirectory(dir)) return;
        Path parent = dir.toAbsolutePath().getParent();
        if (parent != null && !Files.isDirectory(parent)) Files.createDirectories(parent);
        Files.createDirectories(dir, OwnerOnly.folder());
    }

    static FileChannel openLock(Path file) throws IOException {
        return FileChannel.open(file, Set.of(CREATE, WRITE), OwnerOnly.file());
    }

    /** Paths and certificates' names may hold anything, so the whole message is escaped. */
    static SieveException usage(String message) {
        return new SieveException(SieveException.Kind.USAGE, Printable.of(message));
    }

    static SieveException usage(String message, Throwable cause) {
        return new SieveException(SieveException.Kind.USAGE, Printable.of(message), cause);
    }
}
