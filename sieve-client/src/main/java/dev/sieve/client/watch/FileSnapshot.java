package dev.sieve.client.watch;

import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.text.RawText;
import java.nio.file.attribute.FileTime;
import java.util.concurrent.TimeUnit;

/**
 * Describes a name at one moment, without following a link.
 *
 * @param state differs after any write, even one that keeps the size and sets the time back
 * @param tickNanos for how long after this snapshot a write could still leave the state as it is
 */
record FileSnapshot(Kind kind, long state, long tickNanos) {
    enum Kind {
        /** A regular file or a link. */
        FILE,
        FOLDER,
        OTHER
    }

    /** State files hold the state, so what goes into it must not change. A device's number can, with a reboot. */
    static FileSnapshot of(FileInfo info) {
        long state = Hashes.of(
                info.isLink() ? RawText.encode(info.target()).length : info.size(),
                info.inodeNumber(),
                FileTime.from(info.modified()).to(TimeUnit.NANOSECONDS),
                FileTime.from(info.changed()).to(TimeUnit.NANOSECONDS));
        Kind kind = info.isFile() || info.isLink() ? Kind.FILE : Kind.OTHER;
        return new FileSnapshot(
                info.isFolder() ? Kind.FOLDER : kind, state, info.clockTick().toNanos());
    }
}
