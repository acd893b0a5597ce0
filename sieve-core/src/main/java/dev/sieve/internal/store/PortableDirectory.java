package dev.sieve.internal.store;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.sieve.internal.text.Causes;
import java.io.IOException;
import java.io.Reader;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A folder that is known by its path, through the JDK alone. It trusts that no folder on the path is replaced. */
record PortableDirectory(Path path) implements Directory {
    private static final long FULL_DISK_BYTES = 64 * 1024;
    static final boolean UNIX =
            FileSystems.getDefault().supportedFileAttributeViews().contains("unix");

    /** These write changes to folders in order, so the sync of a new file also covers all that came before it. */
    private static final Set<String> ONE_JOURNAL = Set.of("ext3", "ext4", "xfs", "tmpfs");

    /** Opens a trusted path, and follows the links in it. */
    static Directory open(Path root) throws IOException {
        if (!Files.readAttributes(root, BasicFileAttributes.class).isDirectory()) {
            throw new NotDirectoryException(root.toString());
        }
        return new PortableDirectory(root);
    }

    Path resolve(String name) throws IOException {
        try {
            return path.resolve(RawPaths.of(name));
        } catch (InvalidPathException e) {
            throw new IOException("this file system cannot hold such a name", e);
        }
    }

    @Override
    public @Nullable FileInfo stat(String name) throws IOException {
        try {
            return UNIX ? unixInfo(resolve(name)) : basicInfo(resolve(name));
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    private static FileInfo unixInfo(Path file) throws IOException {
        Map<String, Object> unix = Files.readAttributes(
                file, "unix:mode,size,lastModifiedTime,ctime,dev,ino,uid,gid,nlink,rdev", NOFOLLOW_LINKS);
        int mode = (Integer) requireNonNull(unix.get("mode"));
        long device = (Long) requireNonNull(unix.get("rdev"));
        // This is how Linux packs the two numbers.
        int major = (int) ((device >> 8) & 0xfff);
        int minor = (int) ((device & 0xff) | ((device >> 12) & 0xfff00));
        FileInfo.Unix rest = new FileInfo.Unix(
                (Integer) requireNonNull(unix.get("uid")),
                (Integer) requireNonNull(unix.get("gid")),
                (Integer) requireNonNull(unix.get("nlink")),
                Inode.specialOf(mode, major, minor));
        return new Inode((Long) requireNonNull(unix.get("dev")), (Long) requireNonNull(unix.get("ino")))
                .describe(
                        mode,
                        (Long) requireNonNull(unix.get("size")),
                        ((FileTime) requireNonNull(unix.get("lastModifiedTime"))).toInstant(),
                        ((FileTime) requireNonNull(unix.get("ctime"))).toInstant(),
                        Inode.kindOf(mode) == FileInfo.Kind.LINK ? RawPaths.text(Files.readSymbolicLink(file)) : "",
                        rest);
    }

    private static FileInfo basicInfo(Path file) throws IOException {
        BasicFileAttributes basic = Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS);
        FileInfo.Kind kind = basic.isRegularFile() ? FileInfo.Kind.FILE : FileInfo.Kind.SPECIAL;
        if (basic.isDirectory()) kind = FileInfo.Kind.FOLDER;
        if (basic.isSymbolicLink()) kind = FileInfo.Kind.LINK;
        Instant modified = basic.lastModifiedTime().toInstant();
        return new FileInfo(
                kind,
                basic.isRegularFile() ? basic.size() : 0,
                new FileInfo.Metadata(basic.isRegularFile() ? 0644 : 0755, modified),
                basic.isSymbolicLink() ? RawPaths.text(Files.readSymbolicLink(file)) : "",
                modified,
                basic.creationTime());
    }

    @Override
    public @Nullable Directory openFolder(String name) throws IOException {
        FileInfo info = stat(name);
        return info != null && info.isFolder() ? new PortableDirectory(resolve(name)) : null;
    }

    @Override
    public FileHandle openFile(String name, Access access) throws IOException {
        return PortableFile.open(this, name, access);
    }

    @Override
    @SuppressWarnings("StreamResourceLeak") // It is closed with the reader.
    public Reader read() throws IOException {
        DirectoryStream<Path> stream = Files.newDirectoryStream(path);
        Iterator<Path> entries = stream.iterator();
        return new Reader() {
            @Override
            public @Nullable String next() throws IOException {
                try {
                    return entries.hasNext()
                            ? RawPaths.text(requireNonNull(entries.next().getFileName()))
                            : null;
                } catch (DirectoryIteratorException e) {
                    throw new IOException(e.getCause());
                }
            }

            @Override
            public void close() {
                try {
                    stream.close();
                } catch (IOException onlyRead) {
                    // Nothing was written, so nothing is lost.
                }
            }
        };
    }

    @Override
    public void makeFolder(String name, boolean ownerOnly) throws IOException {
        needingRoom(
                () -> Files.createDirectory(resolve(name), ownerOnly ? OwnerOnly.folder() : new FileAttribute<?>[0]));
    }

    @Override
    public void makeLink(String name, String target) throws IOException {
        needingRoom(() -> Files.createSymbolicLink(resolve(name), RawPaths.of(target)));
    }

    @Override
    public void makeHardLink(String name, Directory from, String existing) throws IOException {
        needingRoom(() -> Files.createLink(resolve(name), ((PortableDirectory) from).resolve(existing)));
    }

    @Override
    public void rename(String from, String to) throws IOException {
        needingRoom(() -> Files.move(resolve(from), resolve(to), StandardCopyOption.ATOMIC_MOVE));
    }

    @Override
    public void remove(String name, boolean folder) throws IOException {
        Files.delete(resolve(name));
    }

    @Override
    public void setMode(String name, int mode) throws IOException {
        if (!UNIX) return;
        try {
            Files.setAttribute(resolve(name), "unix:mode", mode, NOFOLLOW_LINKS);
        } catch (AccessDeniedException unreadable) {
            // To be sure that it follows no link, the JDK opens the file, which a mode such as 0200 forbids.
            if (Files.isSymbolicLink(resolve(name))) throw unreadable;
            Files.setAttribute(resolve(name), "unix:mode", mode);
        }
    }

    @Override
    public void setModified(String name, Instant time) throws IOException {
        // The JDK turns a time before 1970 into 1970 if it has a fraction.
        Instant settable = time.isBefore(Instant.EPOCH) ? time.truncatedTo(ChronoUnit.SECONDS) : time;
        Files.getFileAttributeView(resolve(name), BasicFileAttributeView.class, NOFOLLOW_LINKS)
                .setTimes(FileTime.from(settable), null, null);
    }

    @Override
    public void sync(String name) throws IOException {
        if (!UNIX) return; // Windows cannot open a folder, and journals its entries itself.
        try (FileChannel channel = FileChannel.open(resolve(name), NOFOLLOW_LINKS)) {
            channel.force(true);
        } catch (AccessDeniedException unreadable) {
            if (!Files.isWritable(resolve(name))) return; // Then it is not ours.
            if (name.equals(SELF)) {
                if (!ONE_JOURNAL.contains(Files.getFileStore(path).type())) throw unreadable;
                syncJournal();
                return;
            }
            try (FileChannel channel = FileChannel.open(resolve(name), StandardOpenOption.WRITE, NOFOLLOW_LINKS)) {
                channel.force(true);
            }
        }
    }

    private void syncJournal() throws IOException {
        String scratch = TempNames.freshScratch();
        try (FileHandle file = openFile(scratch, Access.CREATE_PRIVATE)) {
            file.sync(true);
        } finally {
            Files.deleteIfExists(resolve(scratch));
        }
    }

    @Override
    public Object identity() {
        return path;
    }

    void needingRoom(Syncs.Task work) throws IOException {
        try {
            work.run();
        } catch (IOException e) {
            throw explain(e);
        }
    }

    /** Recognises a full disk. The JDK gives no error number, and its words depend on the locale. */
    IOException explain(IOException failure) {
        String cause = Causes.of(failure);
        if (cause.startsWith("no space") || cause.contains("quota")) return new DiskFullException(cause);
        boolean full = failure.getClass() == IOException.class
                && path.toAbsolutePath().toFile().getUsableSpace() < FULL_DISK_BYTES;
        return full ? new DiskFullException(cause) : failure;
    }
}
