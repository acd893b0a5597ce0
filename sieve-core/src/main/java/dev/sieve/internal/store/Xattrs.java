package dev.sieve.internal.store;

import dev.sieve.internal.os.Platform;
import dev.sieve.internal.text.RawText;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The extended attributes of one file on Linux. A file system that keeps none reads as if the file had none. */
final class Xattrs {
    private static final int E2BIG = 7;
    private static final int ERANGE = 34;
    private static final int ENODATA = 61;
    private static final int EOPNOTSUPP = 95;
    private static final int USUAL_BYTES = 256;

    /** Linux's limit for a value, and for the list of names. */
    private static final int MAX_BYTES = 65536;

    static {
        Platform.bind(Xattrs.class, List.of("c"));
    }

    private final byte[] path;

    /** The path of a descriptor is a link to the file, and that is the only link that is followed. */
    private final boolean held;

    private Xattrs(String path, boolean held) {
        this.path = Linux.string(path);
        this.held = held;
    }

    static Xattrs of(Descriptor file) {
        return new Xattrs(file.path(), true);
    }

    /** Returns those of a name in a folder, which only reading may rely on: the name may mean another file next. */
    static Xattrs of(Descriptor folder, String name) {
        return new Xattrs(folder.path() + "/" + name, false);
    }

    /** Says whether the file system can keep an attribute of this kind. */
    boolean supports(String name) {
        return read(name, new byte[USUAL_BYTES]) >= 0 || Linux.errno() != EOPNOTSUPP;
    }

    byte @Nullable [] get(String name) throws IOException {
        for (int room = USUAL_BYTES; ; room = MAX_BYTES) {
            byte[] value = new byte[room];
            long length = read(name, value);
            if (length >= 0) return Arrays.copyOf(value, (int) length);
            if (Linux.errno() == ENODATA || Linux.errno() == EOPNOTSUPP) return null;
            if (Linux.errno() != ERANGE || room == MAX_BYTES) throw Linux.failure(name);
        }
    }

    private long read(String name, byte[] value) {
        return held
                ? getxattr(path, Linux.string(name), value, value.length)
                : lgetxattr(path, Linux.string(name), value, value.length);
    }

    List<String> names() throws IOException {
        for (int room = USUAL_BYTES; ; room = MAX_BYTES) {
            byte[] list = new byte[room];
            long length = held ? listxattr(path, list, room) : llistxattr(path, list, room);
            if (length >= 0) return split(list, (int) length);
            if (Linux.errno() == EOPNOTSUPP) return List.of();
            if (Linux.errno() != ERANGE || room == MAX_BYTES) throw Linux.failure(Directory.SELF);
        }
    }

    private static List<String> split(byte[] list, int length) {
        List<String> names = new ArrayList<>();
        for (int start = 0, end = 0; end < length; end++) {
            if (list[end] != 0) continue;
            names.add(RawText.decode(Arrays.copyOfRange(list, start, end)));
            start = end + 1;
        }
        return names;
    }

    /** Sets an attribute, or removes it if the value is null. */
    void put(String name, byte @Nullable [] value) throws IOException {
        if (!held) throw new IllegalStateException("attributes are changed only through a descriptor");
        int result = value == null
                ? removexattr(path, Linux.string(name))
                : setxattr(path, Linux.string(name), value, value.length, 0);
        if (result == 0 || (value == null && (Linux.errno() == ENODATA || Linux.errno() == EOPNOTSUPP))) return;
        // On ext4 all of a file's attributes share one block, and a full block looks like a full disk.
        if (Linux.errno() == Linux.ENOSPC || Linux.errno() == E2BIG)
            throw new FileSystemException(name, null, "the file system has no room for it");
        throw Linux.failure(name);
    }

    private static native long getxattr(byte[] path, byte[] name, byte[] value, long size);

    private static native long lgetxattr(byte[] path, byte[] name, byte[] value, long size);

    private static native long listxattr(byte[] path, byte[] list, long size);

    private static native long llistxattr(byte[] path, byte[] list, long size);

    private static native int setxattr(byte[] path, byte[] name, byte[] value, long size, int flags);

    private static native int removexattr(byte[] path, byte[] name);
}
