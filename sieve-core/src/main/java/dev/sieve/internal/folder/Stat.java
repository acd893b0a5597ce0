package dev.sieve.internal.folder;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.sieve.internal.protocol.Attributes;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the file system says of a name, without following a link.
 *
 * @param mode as stat(2) gives it, with the type
 * @param changed when the content or the attributes last changed; unlike {@code modified}, no program can set it
 * @param identity differs when the name has come to mean another file
 */
record Stat(
        int mode,
        long size,
        Instant modified,
        Instant changed,
        @Nullable Object identity) {
    private static final int TYPE = 0170000;
    private static final int REGULAR = 0100000;
    private static final int FOLDER = 0040000;
    private static final int LINK = 0120000;
    private static final int PERMISSIONS = 07777;
    private static final boolean UNIX =
            FileSystems.getDefault().supportedFileAttributeViews().contains("unix");

    static Stat of(Path path) throws IOException {
        if (!UNIX) return basic(Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS));
        Map<String, Object> unix =
                Files.readAttributes(path, "unix:mode,size,lastModifiedTime,ctime,fileKey", NOFOLLOW_LINKS);
        return new Stat(
                (Integer) requireNonNull(unix.get("mode")),
                (Long) requireNonNull(unix.get("size")),
                ((FileTime) requireNonNull(unix.get("lastModifiedTime"))).toInstant(),
                ((FileTime) requireNonNull(unix.get("ctime"))).toInstant(),
                unix.get("fileKey"));
    }

    static @Nullable Stat ifExists(Path path) throws IOException {
        try {
            return of(path);
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    private static Stat basic(BasicFileAttributes file) {
        int mode = file.isRegularFile() ? REGULAR | 0644 : 0;
        if (file.isDirectory()) mode = FOLDER | 0755;
        if (file.isSymbolicLink()) mode = LINK | 0777;
        Instant modified = file.lastModifiedTime().toInstant();
        return new Stat(mode, file.size(), modified, modified, file.creationTime());
    }

    static void setModified(Path path, Instant time) throws IOException {
        // The JDK turns a time before 1970 into 1970 if it has a fraction.
        Instant settable = time.isBefore(Instant.EPOCH) ? time.truncatedTo(ChronoUnit.SECONDS) : time;
        Files.getFileAttributeView(path, BasicFileAttributeView.class, NOFOLLOW_LINKS)
                .setTimes(FileTime.from(settable), null, null);
    }

    static void setPermissions(Path path, int permissions, LinkOption... options) throws IOException {
        if (!UNIX) return;
        try {
            Files.setAttribute(path, "unix:mode", permissions, options);
        } catch (FileSystemException refused) {
            // FAT and some network shares have no modes, and another user's folder keeps its own.
            if (refused instanceof NoSuchFileException) throw refused;
        }
    }

    /** Makes a file's or a folder's present state durable. */
    static void force(Path path) throws IOException {
        if (!UNIX) return; // Windows cannot open a folder, and journals its entries itself.
        try (FileChannel channel = FileChannel.open(path, NOFOLLOW_LINKS)) {
            channel.force(true);
        }
    }

    boolean isRegular() {
        return (mode & TYPE) == REGULAR;
    }

    boolean isFolder() {
        return (mode & TYPE) == FOLDER;
    }

    boolean isLink() {
        return (mode & TYPE) == LINK;
    }

    int permissions() {
        return mode & PERMISSIONS;
    }

    Attributes attributes() {
        return new Attributes(mode, modified);
    }

    boolean isSameFile(Stat other) {
        return Objects.equals(identity, other.identity);
    }

    /** Says whether nothing shows that the file was written to between the two looks. */
    boolean isSameState(Stat other) {
        return isSameFile(other)
                && size == other.size
                && modified.equals(other.modified)
                && changed.equals(other.changed);
    }

    /** Says whether the time is {@code wanted}, as closely as a file system of any usual precision keeps it. */
    @SuppressWarnings("JavaInstantGetSecondsGetNano") // The seconds are compared too.
    boolean hasTime(Instant wanted) {
        if (modified.getEpochSecond() != wanted.getEpochSecond()) return false;
        for (int unitNanos = 1; ; unitNanos *= 10) {
            if (modified.getNano() == wanted.getNano() / unitNanos * unitNanos) return true;
            if (unitNanos > wanted.getNano()) return false;
        }
    }
}
