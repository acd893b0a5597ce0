package dev.sieve.internal.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;

/** A file that appears under its name whole and durable, or not at all. Any thread may close it, to give it up. */
public final class AtomicFile implements WritableByteChannel {
    private final Path target;
    private final PortableDirectory folder;
    private final TempFile temp;
    private long size;
    private volatile boolean open = true;

    /** The name is the operator's, so links that lead to its folder are followed. */
    public AtomicFile(Path target, boolean ownerOnly) throws IOException {
        this.target = target.toAbsolutePath();
        folder = new PortableDirectory(requireNonNull(this.target.getParent()));
        temp = TempFile.scratch(
                new Folders(new DiskRoot(folder.path()), "", 0),
                name(),
                ownerOnly ? Directory.Access.CREATE_PRIVATE : Directory.Access.CREATE);
    }

    /** Writes a small file for its owner alone, and refuses to replace one. */
    public static void createSecret(Path target, byte[] content) throws IOException {
        write(target, content, true, false);
    }

    /** Writes a small file for its owner alone. A reader, or a crash, finds the old content or the new. */
    public static void replaceSecret(Path target, byte[] content) throws IOException {
        write(target, content, true, true);
    }

    /** Writes a small file with the mode that the umask allows. A reader finds the old content or the new. */
    public static void replace(Path target, byte[] content) throws IOException {
        write(target, content, false, true);
    }

    /** Writes a small file that everyone may read, whatever the umask. A reader finds the old content or the new. */
    public static void replacePublic(Path target, byte[] content) throws IOException {
        try (AtomicFile file = new AtomicFile(target, false)) {
            file.write(ByteBuffer.wrap(content));
            Path temp = file.folder.resolve(file.temp.name());
            PosixFileAttributeView modes =
                    Files.getFileAttributeView(temp, PosixFileAttributeView.class, LinkOption.NOFOLLOW_LINKS);
            // A file system with fixed modes, such as FAT, refuses a change but shows its files to all already.
            if (modes != null && !modes.readAttributes().permissions().contains(PosixFilePermission.OTHERS_READ)) {
                modes.setPermissions(PosixFilePermissions.fromString("rw-r--r--"));
            }
            file.publish(true);
        }
    }

    private static void write(Path target, byte[] content, boolean ownerOnly, boolean replace) throws IOException {
        try (AtomicFile file = new AtomicFile(target, ownerOnly)) {
            file.write(ByteBuffer.wrap(content));
            file.publish(replace);
        }
    }

    /** Says whether it would replace a file, even one that is reached through a second mount of its folder. */
    public boolean wouldReplace(Path file) throws IOException {
        Path real;
        try {
            real = file.toRealPath();
        } catch (NoSuchFileException openButDeleted) {
            return false;
        }
        Path twin = real.resolveSibling(requireNonNull(target.getFileName()));
        return Files.exists(real.resolveSibling(temp.name())) && Files.exists(twin) && Files.isSameFile(twin, real);
    }

    private String name() {
        return RawPaths.text(requireNonNull(target.getFileName()));
    }

    @Override
    public int write(ByteBuffer content) throws IOException {
        int bytes = content.remaining();
        temp.write(size, new ByteBuffer[] {content});
        size += bytes;
        return bytes;
    }

    public void publish(boolean replace) throws IOException {
        temp.finish(size, true);
        temp.close(true);
        if (replace) folder.rename(temp.name(), name());
        else moveUnlessTaken(folder.resolve(temp.name()));
        folder.sync(Directory.SELF);
    }

    /** A move looks and then renames, so it could replace a key that was made in between. A link cannot. */
    private void moveUnlessTaken(Path scratch) throws IOException {
        try {
            Files.createLink(target, scratch);
        } catch (FileSystemException | UnsupportedOperationException takenOrNoHardLinks) {
            Files.move(scratch, target);
        }
        Files.deleteIfExists(scratch);
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    @Override
    public void close() {
        open = false;
        temp.abandon(false);
    }
}
