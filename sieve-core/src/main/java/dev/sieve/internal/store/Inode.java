package dev.sieve.internal.store;

import dev.sieve.internal.meta.Extras;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The identity of a file on a Unix disk. */
record Inode(long device, long number) {
    private static final int TYPE_BITS = 0170000;
    private static final int PERMISSION_BITS = 07777;

    static FileInfo.Kind kindOf(int mode) {
        return switch (mode & TYPE_BITS) {
            case 0100000 -> FileInfo.Kind.FILE;
            case 0040000 -> FileInfo.Kind.FOLDER;
            case 0120000 -> FileInfo.Kind.LINK;
            default -> FileInfo.Kind.SPECIAL;
        };
    }

    /** Returns what a mode and a device's numbers say of a special file, or null for any other file. */
    static Extras.@Nullable Special specialOf(int mode, int major, int minor) {
        return kindOf(mode) == FileInfo.Kind.SPECIAL ? new Extras.Special(mode & TYPE_BITS, major, minor) : null;
    }

    // A record's own equals and hashCode are generated on first use, which takes 20 ms of every start.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Inode inode && device == inode.device && number == inode.number;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(31 * device + number);
    }

    /** Describes the file from the fields of stat(2). */
    FileInfo describe(int mode, long size, Instant modified, Instant changed, String target, FileInfo.Unix unix) {
        FileInfo.Kind kind = kindOf(mode);
        FileInfo.Metadata metadata = new FileInfo.Metadata(mode & PERMISSION_BITS, modified);
        return new FileInfo(kind, kind == FileInfo.Kind.FILE ? size : 0, metadata, target, changed, this, unix);
    }
}
