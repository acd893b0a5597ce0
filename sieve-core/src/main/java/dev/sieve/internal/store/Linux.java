package dev.sieve.internal.store;

import com.sun.jna.Native;
import dev.sieve.internal.meta.Extras;
import dev.sieve.internal.os.Platform;
import dev.sieve.internal.text.RawText;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The Linux system calls that work relative to a descriptor, which Java lacks. Each returns -1 if it fails. */
final class Linux {
    private static final boolean X86 = "amd64".equals(System.getProperty("os.arch"));

    static final int O_RDWR = 02;
    static final int O_CREAT_EXCL = 0300;
    static final int O_NOCTTY = 0400;
    static final int O_NONBLOCK = 04000;
    static final int O_DIRECTORY = X86 ? 0200000 : 040000;
    static final int O_NOFOLLOW = X86 ? 0400000 : 0100000;
    static final int O_CLOEXEC = 02000000;
    static final int O_PATH = 010000000;
    static final int O_TMPFILE = 020000000 | O_DIRECTORY;

    static final int AT_FDCWD = -100;
    static final int AT_SYMLINK_NOFOLLOW = 0x100;
    static final int AT_REMOVEDIR = 0x200;
    static final int AT_EMPTY_PATH = 0x1000;

    static final int ENOENT = 2;
    static final int ENXIO = 6;
    static final int EAGAIN = 11;
    static final int EACCES = 13;
    static final int EEXIST = 17;
    static final int ENOTDIR = 20;
    static final int ENOSPC = 28;
    static final int EROFS = 30;
    static final int ELOOP = 40;
    static final int EDQUOT = 122;

    // Older C libraries have no functions for these.
    private static final long SYS_STATX = X86 ? 332 : 291;
    private static final long SYS_GETDENTS64 = X86 ? 217 : 61;

    private static final long SYS_MKNODAT = X86 ? 259 : 33;
    private static final long STATX_BASIC_STATS = 0x7ff;
    private static final int STATX_BYTES = 256;
    private static final int MAX_LINK_ATTEMPTS = 16;
    private static final long UTIME_OMIT = (1 << 30) - 2;

    /** The constants above hold only for these two processors. */
    static final boolean AVAILABLE = (X86 || "aarch64".equals(System.getProperty("os.arch")))
            && Platform.bind(Linux.class, List.of("c"))
            && describesRoot(SYS_STATX);

    private Linux() {}

    /** Tries statx under a number. Kernels before 4.11 lack it, and a container's filter may forbid it. */
    static boolean describesRoot(long statx) {
        return syscall(statx, AT_FDCWD, string("/"), 0, STATX_BASIC_STATS, new byte[STATX_BYTES]) == 0;
    }

    static byte[] string(String text) {
        byte[] bytes = RawText.encode(text);
        return Arrays.copyOf(bytes, bytes.length + 1);
    }

    /** Returns the two timespecs that set a modification time and leave the access time alone. */
    @SuppressWarnings("JavaInstantGetSecondsGetNano") // Both parts are used.
    static long[] times(Instant modified) {
        return new long[] {0, UTIME_OMIT, modified.getEpochSecond(), modified.getNano()};
    }

    /** Describes a name in a folder, or the descriptor itself if the name is empty. Returns null if there is none. */
    static @Nullable FileInfo stat(int descriptor, String name) throws IOException {
        return stat(descriptor, name, MAX_LINK_ATTEMPTS);
    }

    private static @Nullable FileInfo stat(int descriptor, String name, int attempts) throws IOException {
        byte[] path = string(name);
        byte[] bytes = new byte[STATX_BYTES];
        if (syscall(SYS_STATX, descriptor, path, AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH, STATX_BASIC_STATS, bytes) < 0) {
            if (errno() == ENOENT) return null;
            throw failure(name);
        }
        ByteBuffer statx = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
        int mode = statx.getChar(28);
        String target = "";
        if (Inode.kindOf(mode) == FileInfo.Kind.LINK) {
            byte[] text = new byte[Names.MAX_BYTES + 1];
            long length = readlinkat(descriptor, path, text, text.length);
            if (length < 0 && attempts > 1) return stat(descriptor, name, attempts - 1); // It was just replaced.
            target = RawText.decode(Arrays.copyOf(text, (int) check(length, name)));
        }
        FileInfo.Unix unix = new FileInfo.Unix(
                statx.getInt(20),
                statx.getInt(24),
                statx.getInt(16),
                Inode.specialOf(mode, statx.getInt(128), statx.getInt(132)));
        return new Inode(device(statx.getInt(136), statx.getInt(140)), statx.getLong(32))
                .describe(mode, statx.getLong(40), time(statx, 112), time(statx, 96), target, unix);
    }

    static FileHandle.Ownership ownership(int descriptor, String name) throws IOException {
        byte[] bytes = new byte[STATX_BYTES];
        check(syscall(SYS_STATX, descriptor, string(""), AT_EMPTY_PATH, STATX_BASIC_STATS, bytes), name);
        ByteBuffer statx = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
        return new FileHandle.Ownership(statx.getInt(20), statx.getInt(16));
    }

    private static Instant time(ByteBuffer statx, int offset) {
        return Instant.ofEpochSecond(statx.getLong(offset), statx.getInt(offset + Long.BYTES));
    }

    /** Packs a device's numbers as stat(2) does, so that an identity is the same whoever found it. */
    private static long device(long major, long minor) {
        return (major << 8) | (minor & 0xff) | ((minor & ~0xffL) << 12);
    }

    /** Makes a special file for its owner alone. */
    static void makeSpecial(int folder, String name, Extras.Special special) throws IOException {
        // The system would cut larger numbers short, and make another device.
        if (special.major() >>> 12 != 0 || special.minor() >>> 20 != 0)
            throw new IOException("Linux has no such device number");
        long device = device(special.major(), special.minor());
        check(syscall(SYS_MKNODAT, folder, string(name), special.type() | 0600, device, null), name);
    }

    /** Changes the owner of what a descriptor holds, even a link. An id of -1 stays as it is. */
    static void chown(int descriptor, int user, int group) throws IOException {
        check(fchownat(descriptor, string(""), user, group, AT_EMPTY_PATH), Directory.SELF);
    }

    static long getdents(int descriptor, byte[] entries) {
        return syscall(SYS_GETDENTS64, descriptor, entries, entries.length, 0, null);
    }

    /** Returns why this thread's last call failed. */
    static int errno() {
        return Native.getLastError();
    }

    static long check(long result, String name) throws IOException {
        if (result < 0) throw failure(name);
        return result;
    }

    /** Returns the exception that the JDK would throw for this thread's last call. */
    static IOException failure(String name) {
        int errno = errno();
        return switch (errno) {
            case ENOENT -> new NoSuchFileException(name);
            case EACCES -> new AccessDeniedException(name);
            case EEXIST -> new FileAlreadyExistsException(name);
            case ENOSPC, EDQUOT -> new DiskFullException(strerror(errno));
            default -> new FileSystemException(name, null, strerror(errno));
        };
    }

    private static native long syscall(long number, long a, byte[] b, long c, long d, byte @Nullable [] e);

    private static native String strerror(int errno);

    private static native long readlinkat(int folder, byte[] name, byte[] target, long size);

    private static native int fchownat(int folder, byte[] name, int user, int group, int flags);

    static native int openat(int folder, byte[] name, int flags, int mode);

    static native int mkdirat(int folder, byte[] name, int mode);

    static native int symlinkat(byte[] target, int folder, byte[] name);

    static native int linkat(int fromFolder, byte[] from, int toFolder, byte[] to, int flags);

    static native int renameat(int fromFolder, byte[] from, int toFolder, byte[] to);

    static native int unlinkat(int folder, byte[] name, int flags);

    static native int utimensat(int folder, byte[] name, long[] times, int flags);

    static native int futimens(int descriptor, long[] times);

    static native int chmod(byte[] path, int mode);

    static native int fchmod(int descriptor, int mode);

    static native long pread(int descriptor, long address, long length, long position);

    static native long pwritev(int descriptor, long[] addressesAndLengths, int count, long position);

    static native long lseek(int descriptor, long offset, int whence);

    static native int ftruncate(int descriptor, long size);

    static native int fcntl(int descriptor, int command, long[] argument);

    static native int fsync(int descriptor);

    static native int fdatasync(int descriptor);

    static native int syncfs(int descriptor);

    static native int fstatfs(int descriptor, long[] statfs);

    static native int ioctl(int descriptor, long request, int[] result);

    static native int close(int descriptor);
}
