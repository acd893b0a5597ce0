package dev.sieve.server;

import dev.sieve.internal.store.OwnerOnly;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Appends lines to whichever file has a given name, so that rotation needs no signal. Not thread-safe. */
final class LogFile implements Closeable {
    private static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);

    private final Path path;

    /** Not a channel, which an interrupt of any one session's thread would close. */
    private @Nullable FileOutputStream out;

    private @Nullable Object identity;
    private Instant checked;

    LogFile(Path path, Instant now) throws IOException {
        this.path = path;
        this.checked = now;
        open();
    }

    /** Writes the line in one call, so that other writers of the file cannot split it. */
    void append(byte[] line, Instant now) throws IOException {
        if (Duration.between(checked, now).abs().compareTo(CHECK_INTERVAL) >= 0) {
            checked = now;
            if (wasMoved()) close();
        }
        try {
            (out == null ? open() : out).write(line);
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    @Override
    public void close() throws IOException {
        FileOutputStream old = out;
        out = null;
        if (old != null) old.close();
    }

    private FileOutputStream open() throws IOException {
        createPrivately();
        // Before the open: a rotation between the two then costs one reopening, and is not missed.
        BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
        if (attributes.isDirectory()) throw new IOException("it is a folder");
        identity = attributes.fileKey();
        FileOutputStream opened = new FileOutputStream(path.toFile(), true);
        out = opened;
        if (attributes.isRegularFile() && endsMidLine()) opened.write('\n');
        return opened;
    }

    private void createPrivately() throws IOException {
        try {
            Files.createFile(path, OwnerOnly.file());
        } catch (FileAlreadyExistsException e) {
            // Whoever made it chose its mode.
        }
    }

    /** A full disk can leave half a line, which must not spoil the next one. */
    private boolean endsMidLine() throws IOException {
        if (!Files.isReadable(path)) return false;
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
            long length = file.length();
            if (length == 0) return false;
            file.seek(length - 1);
            return file.read() != '\n';
        }
    }

    private boolean wasMoved() {
        try {
            return !Objects.equals(
                    identity,
                    Files.readAttributes(path, BasicFileAttributes.class).fileKey());
        } catch (IOException e) {
            return true;
        }
    }
}
