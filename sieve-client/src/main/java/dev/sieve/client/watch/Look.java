package dev.sieve.client.watch;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * One look at a name, without following a link.
 *
 * @param state differs after any write, even one that keeps the size and sets the time back
 * @param tickNanos for how long after this look a write could still leave the state as it is
 */
record Look(Kind kind, long state, long tickNanos) {
    enum Kind {
        /** A regular file or a link. */
        FILE,
        FOLDER,
        OTHER
    }

    private static final long FINE_TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
    private static final long COARSE_TICK_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final String BASIC = "size,lastModifiedTime,isDirectory,isOther";

    /** The device is left out, since its number can change with a reboot. */
    private static final String ATTRIBUTES =
            FileSystems.getDefault().supportedFileAttributeViews().contains("unix") ? "unix:ctime,ino," + BASIC : BASIC;

    static Look at(Path path) throws IOException {
        Map<String, Object> seen = Files.readAttributes(path, ATTRIBUTES, NOFOLLOW_LINKS);
        FileTime modified = (FileTime) requireNonNull(seen.get("lastModifiedTime"));
        long changed = ((FileTime) seen.getOrDefault("ctime", modified)).to(TimeUnit.NANOSECONDS);
        long state = Hashes.of(
                (Long) requireNonNull(seen.get("size")),
                (Long) seen.getOrDefault("ino", 0L),
                modified.to(TimeUnit.NANOSECONDS),
                changed);
        Kind kind = Kind.FILE;
        if (Boolean.TRUE.equals(seen.get("isDirectory"))) kind = Kind.FOLDER;
        if (Boolean.TRUE.equals(seen.get("isOther"))) kind = Kind.OTHER;
        boolean wholeSeconds = changed % TimeUnit.SECONDS.toNanos(1) == 0;
        return new Look(kind, state, wholeSeconds ? COARSE_TICK_NANOS : FINE_TICK_NANOS);
    }
}
