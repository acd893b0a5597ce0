package dev.sieve.internal.store;

import static java.util.Objects.requireNonNull;

import dev.sieve.internal.meta.Extras;
import dev.sieve.internal.text.RawText;
import java.io.IOException;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ClosedChannelException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A folder that is held by a descriptor, so that nothing done to the names above it can change where calls go. */
final class LinuxDirectory implements Directory {
    /** This needs only the right to pass through a folder, and not the right to list it. */
    private static final int FOLDER_FLAGS = Linux.O_PATH | Linux.O_DIRECTORY;

    private static final int ENTRIES_BYTES = 16 * 1024;

    /** The magic numbers of ext4, XFS, Btrfs, F2FS and tmpfs. On FUSE and NFS, syncfs promises less than fsync. */
    private static final Set<Long> LOCAL_TYPES = Set.of(0xef53L, 0x58465342L, 0x9123683eL, 0xf2f52010L, 0x01021994L);

    private static final long NFS = 0x6969;
    private static final long FUSE = 0x65735546;
    private static final int STATFS_LONGS = 15;
    private static final long FS_IOC_GETFLAGS = 0x80086601L;
    private static final int FS_CASEFOLD_FL = 0x40000000;

    final Descriptor descriptor;
    private final int folder;
    private volatile @Nullable Inode inode;
    private volatile @Nullable Boolean mayIgnoreCase;

    private LinuxDirectory(Descriptor descriptor) {
        this.descriptor = descriptor;
        folder = descriptor.number;
    }

    /** Opens a trusted path, and follows the links in it. */
    static Directory open(Path root) throws IOException {
        String path = RawPaths.text(root);
        int number = Linux.openat(
                Linux.AT_FDCWD, Linux.string(path.isEmpty() ? SELF : path), FOLDER_FLAGS | Linux.O_CLOEXEC, 0);
        if (number >= 0) return new LinuxDirectory(new Descriptor(number));
        throw Linux.errno() == Linux.ENOTDIR ? new NotDirectoryException(path) : Linux.failure(path);
    }

    @Override
    public @Nullable FileInfo stat(String name) throws IOException {
        return Linux.stat(folder, name);
    }

    @Override
    public @Nullable Directory openFolder(String name) throws IOException {
        Descriptor child = Descriptor.tryOpen(folder, name, FOLDER_FLAGS, 0);
        if (child != null) return new LinuxDirectory(child);
        if (Linux.errno() == Linux.ENOENT || Linux.errno() == Linux.ENOTDIR) return null;
        throw Linux.failure(name);
    }

    @Override
    public FileHandle openFile(String name, Access access) throws IOException {
        return LinuxFile.open(folder, name, access);
    }

    @Override
    public Reader read() throws IOException {
        return new EntryReader(Descriptor.open(folder, SELF, Linux.O_DIRECTORY));
    }

    @Override
    public void makeFolder(String name, boolean ownerOnly) throws IOException {
        Linux.check(Linux.mkdirat(folder, Linux.string(name), ownerOnly ? 0700 : 0777), name);
    }

    @Override
    public void makeLink(String name, String target) throws IOException {
        Linux.check(Linux.symlinkat(Linux.string(target), folder, Linux.string(name)), name);
    }

    @Override
    public void makeHardLink(String name, Directory from, String existing) throws IOException {
        int other = ((LinuxDirectory) from).folder;
        Linux.check(Linux.linkat(other, Linux.string(existing), folder, Linux.string(name), 0), name);
    }

    void makeSpecial(String name, Extras.Special special) throws IOException {
        Linux.makeSpecial(folder, name, special);
    }

    @Override
    public void rename(String from, String to) throws IOException {
        Linux.check(Linux.renameat(folder, Linux.string(from), folder, Linux.string(to)), to);
    }

    @Override
    public void remove(String name, boolean isFolder) throws IOException {
        Linux.check(Linux.unlinkat(folder, Linux.string(name), isFolder ? Linux.AT_REMOVEDIR : 0), name);
    }

    /** The system's fchmodat follows a link, and fchmod would need the right to read the file. */
    @Override
    public void setMode(String name, int mode) throws IOException {
        try (Descriptor file = Descriptor.open(folder, name, Linux.O_PATH)) {
            Linux.check(Linux.chmod(Linux.string(file.path()), mode), name);
        }
    }

    @Override
    public void setModified(String name, Instant time) throws IOException {
        Linux.check(Linux.utimensat(folder, Linux.string(name), Linux.times(time), Linux.AT_SYMLINK_NOFOLLOW), name);
    }

    /** What may not be read, such as a drop folder of mode 1733, is synced with its whole file system. */
    @Override
    public void sync(String name) throws IOException {
        try (Descriptor file = Descriptor.open(folder, name, Linux.O_NONBLOCK)) {
            Linux.check(Linux.fsync(file.number), name);
        } catch (AccessDeniedException unreadable) {
            long type = fileSystemType();
            if (type == NFS && name.equals(SELF)) return; // Its server syncs each change to a folder before it answers.
            try (Descriptor any = openAnything()) {
                // If we may not write here either, nothing here is ours.
                if (any == null && (Linux.errno() == Linux.EACCES || Linux.errno() == Linux.EROFS)) return;
                if (any == null || type == FUSE) throw unreadable;
                Linux.check(Linux.syncfs(any.number), name);
            }
        }
    }

    /** Returns a descriptor that syncfs accepts: this folder's, or else that of a new file without a name. */
    private @Nullable Descriptor openAnything() {
        Descriptor readable = Descriptor.tryOpen(folder, SELF, Linux.O_DIRECTORY, 0);
        return readable != null ? readable : Descriptor.tryOpen(folder, SELF, Linux.O_TMPFILE | Linux.O_RDWR, 0600);
    }

    @Override
    public long device() throws IOException {
        return identity().device();
    }

    @Override
    public Inode identity() throws IOException {
        Inode known = inode;
        if (known == null) {
            FileInfo self = stat("");
            if (self == null) throw new NoSuchFileException(SELF);
            known = (Inode) requireNonNull(self.identity());
            inode = known;
        }
        return known;
    }

    @Override
    public @Nullable FileSystemHandle openFileSystem() {
        boolean local = LOCAL_TYPES.contains(fileSystemType());
        Descriptor any = local && syncfsReportsErrors(System.getProperty("os.version")) ? openAnything() : null;
        return any == null ? null : new WholeFileSystem(any);
    }

    long fileSystemType() {
        long[] statfs = new long[STATFS_LONGS];
        return Linux.fstatfs(folder, statfs) == 0 ? statfs[0] : 0;
    }

    /** It does since Linux 5.8. */
    static boolean syncfsReportsErrors(String kernelVersion) {
        return !kernelVersion.matches("([0-4]\\.|5\\.[0-7]\\b).*");
    }

    @Override
    public boolean mayIgnoreCase() {
        Boolean known = mayIgnoreCase;
        if (known == null) {
            try (Descriptor self = Descriptor.tryOpen(folder, SELF, Linux.O_DIRECTORY, 0)) {
                // A file system that has no such flags leaves them at 0.
                int[] flags = new int[2];
                if (self != null) Linux.ioctl(self.number, FS_IOC_GETFLAGS, flags);
                known = self == null || (flags[0] & FS_CASEFOLD_FL) != 0;
            }
            mayIgnoreCase = known;
        }
        return known;
    }

    @Override
    public Directory retain() {
        try {
            descriptor.retain();
            return this;
        } catch (ClosedChannelException e) {
            throw new IllegalStateException("the folder is closed", e);
        }
    }

    @Override
    public void close() {
        descriptor.close();
    }

    private record WholeFileSystem(Descriptor descriptor) implements FileSystemHandle {
        @Override
        public void sync() throws IOException {
            try (Descriptor any = descriptor.retain()) {
                Linux.check(Linux.syncfs(any.number), SELF);
                // Before Linux 5.17, syncfs did not report a failure to write the journal.
                Linux.check(Linux.fsync(any.number), SELF);
            }
        }

        @Override
        public void close() {
            descriptor.close();
        }
    }

    /** Reads the records of getdents64(2). */
    private static final class EntryReader implements Reader {
        private static final int LENGTH_AT = 16;
        private static final int NAME_AT = 19;

        private final Descriptor descriptor;
        private final byte[] bytes = new byte[ENTRIES_BYTES];
        private final ByteBuffer entries =
                ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).limit(0);

        EntryReader(Descriptor descriptor) {
            this.descriptor = descriptor;
        }

        @Override
        public @Nullable String next() throws IOException {
            while (true) {
                if (!entries.hasRemaining()) {
                    entries.clear().limit((int) Linux.check(Linux.getdents(descriptor.number, bytes), SELF));
                    if (!entries.hasRemaining()) return null;
                }
                int start = entries.position();
                entries.position(start + entries.getChar(start + LENGTH_AT));
                int end = start + NAME_AT;
                while (bytes[end] != 0) end++;
                String name = RawText.decode(Arrays.copyOfRange(bytes, start + NAME_AT, end));
                if (!name.equals(SELF) && !name.equals("..")) return name;
            }
        }

        @Override
        public void close() {
            descriptor.close();
        }
    }
}
