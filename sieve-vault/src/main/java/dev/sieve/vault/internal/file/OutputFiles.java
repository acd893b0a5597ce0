package dev.sieve.vault.internal.file;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.sieve.internal.store.AtomicFile;
import dev.sieve.internal.store.DescriptorLinks;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.util.List;

/** Opens the place that a person named for a file's encrypted or decrypted bytes. */
public final class OutputFiles {
    private static final int MAX_LINKS = 40;
    private static final int TYPE_BITS = 0170000;
    private static final int BLOCK_DEVICE = 0060000;

    private OutputFiles() {}

    /** A regular file appears only on {@link #commit}. As with the shell's {@code >}, a link stays a link. */
    public static WritableByteChannel open(Path path, boolean ownerOnly) throws IOException {
        if (Files.exists(path) && !Files.isRegularFile(path)) return FileChannel.open(path, StandardOpenOption.WRITE);
        Path target = path;
        for (int links = 0; Files.isSymbolicLink(target); links++) {
            if (links == MAX_LINKS) throw new IOException("its links form a loop");
            if (DescriptorLinks.isOne(target)) return openDescriptor(target);
            target = target.resolveSibling(Files.readSymbolicLink(target));
        }
        return new AtomicFile(target, ownerOnly);
    }

    /** The file behind /dev/fd/N is never replaced: it may be a log opened with {@code >>}, or one of the JVM's own. */
    private static WritableByteChannel openDescriptor(Path link) throws IOException {
        if (!Files.getPosixFilePermissions(link, NOFOLLOW_LINKS).contains(PosixFilePermission.OWNER_WRITE)) {
            throw new IOException("it is not open for writing");
        }
        return FileChannel.open(link, StandardOpenOption.APPEND);
    }

    /** Gives a regular file its name. A pipe or a device needs nothing more. */
    public static void commit(WritableByteChannel opened) throws IOException {
        if (opened instanceof AtomicFile file) file.publish(true);
    }

    /** Says whether a path is one of these files or disks, under any name. A terminal or /dev/null is none. */
    public static boolean isAny(Path path, List<Path> files) throws IOException {
        if (!Files.isRegularFile(path) && !isBlockDevice(path)) return false;
        for (Path each : files) {
            if (Files.exists(each) && Files.isSameFile(path, each)) return true;
        }
        return false;
    }

    /** Says whether a commit would replace one of these files, which {@link #isAny} cannot see across two mounts. */
    public static boolean replacesAny(WritableByteChannel opened, List<Path> files) throws IOException {
        for (Path each : files) {
            if (opened instanceof AtomicFile file && Files.isRegularFile(each) && file.wouldReplace(each)) return true;
        }
        return false;
    }

    private static boolean isBlockDevice(Path path) throws IOException {
        return Files.exists(path)
                && path.getFileSystem().supportedFileAttributeViews().contains("unix")
                && ((Integer) Files.getAttribute(path, "unix:mode") & TYPE_BITS) == BLOCK_DEVICE;
    }
}
