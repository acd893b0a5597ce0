package dev.sieve.internal.store;

import dev.sieve.internal.meta.Extras;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a backend knows of a name, without following a link.
 *
 * @param size of a regular file, -1 for a stream, and otherwise 0
 * @param target of a link, and otherwise empty
 * @param changed when the content or the metadata last changed; no program can set it
 * @param identity equal for two names of one file, and different once a name means another file; null if unknown
 * @param unix is null unless the file is on a Unix disk
 */
public record FileInfo(
        Kind kind,
        long size,
        Metadata metadata,
        String target,
        Instant changed,
        @Nullable Object identity,
        @Nullable Unix unix) {
    public FileInfo(
            Kind kind, long size, Metadata metadata, String target, Instant changed, @Nullable Object identity) {
        this(kind, size, metadata, target, changed, identity, null);
    }

    public enum Kind {
        FILE,
        /** Content of unknown length that can be read only once, such as standard input. */
        STREAM,
        FOLDER,
        LINK,
        /** A device, pipe or socket. */
        SPECIAL
    }

    /** What is kept beside the content. The mode has the permission bits, without the type. Only {@link Backend#describe} fills in the extras. */
    public record Metadata(int mode, Instant modified, Extras extras) {
        public Metadata(int mode, Instant modified) {
            this(mode, modified, Extras.NONE);
        }

        public Metadata with(Extras others) {
            return new Metadata(mode, modified, others);
        }
    }

    /** The other fields of stat(2), which cost no further call. */
    public record Unix(int user, int group, int links, Extras.@Nullable Special special) {}

    /** Describes something that is yet to be stored. */
    public static FileInfo of(Kind kind, long size, Metadata metadata, String target) {
        return new FileInfo(kind, size, metadata, target, metadata.modified(), null);
    }

    public FileInfo withSize(long other) {
        return new FileInfo(kind, other, metadata, target, changed, identity, unix);
    }

    /** Like {@link #isSameState}, but the file may have gained or lost a name. */
    boolean isSameContent(FileInfo other) {
        return isSameFile(other) && size == other.size && modified().equals(other.modified());
    }

    public FileInfo with(Metadata other) {
        return new FileInfo(kind, size, other, target, changed, identity, unix);
    }

    /** Says whether the same file has another name, which a change in place would change too. */
    public boolean isShared() {
        return unix != null && unix.links() > 1 && !isFolder();
    }

    public boolean isSpecial() {
        return kind == Kind.SPECIAL;
    }

    public boolean isFile() {
        return kind == Kind.FILE;
    }

    public boolean isFolder() {
        return kind == Kind.FOLDER;
    }

    public boolean isLink() {
        return kind == Kind.LINK;
    }

    public Instant modified() {
        return metadata.modified();
    }

    public boolean isSameFile(FileInfo other) {
        return Objects.equals(identity, other.identity);
    }

    /** Says whether nothing shows that the file was written to between the two descriptions. */
    public boolean isSameState(FileInfo other) {
        return isSameFile(other)
                && size == other.size
                && modified().equals(other.modified())
                && changed.equals(other.changed);
    }

    /** Returns for how long after a change another write may leave the times as they are. */
    @SuppressWarnings("JavaInstantGetSecondsGetNano") // Whole seconds are the sign of a coarse clock.
    public Duration clockTick() {
        return changed.getNano() == 0 ? Duration.ofSeconds(2) : Duration.ofMillis(20);
    }

    /** Says whether the modification time is {@code wanted}, as closely as a usual file system keeps it. */
    @SuppressWarnings("JavaInstantGetSecondsGetNano") // The seconds are compared too.
    public boolean hasTime(Instant wanted) {
        if (modified().getEpochSecond() != wanted.getEpochSecond()) return false;
        for (int unitNanos = 1; ; unitNanos *= 10) {
            if (modified().getNano() == wanted.getNano() / unitNanos * unitNanos) return true;
            if (unitNanos > wanted.getNano()) return false;
        }
    }

    /** Returns the number of the file's inode, or 0 if its backend has none. */
    public long inodeNumber() {
        return identity instanceof Inode inode ? inode.number() : 0;
    }
}
