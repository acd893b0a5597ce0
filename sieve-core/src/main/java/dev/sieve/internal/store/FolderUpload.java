package dev.sieve.internal.store;

import dev.sieve.internal.meta.Aspect;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Map;

/** A folder, which exists from its offer on and gets its mode and time once all that is in it has arrived. */
final class FolderUpload extends DiskUpload {
    private static final int OWNER_ALL = 0700;

    /** Without these the receiver could neither sync the folder nor enter it tomorrow. */
    static final int OWNER_LIST = 0500;

    /** Counts the open uploads of each folder, since several sources may offer one again before it is committed. */
    private final Map<String, Integer> offers;

    /** Whether it puts back the mode and the time that were found on the disk, and not a peer's. */
    private final boolean restores;

    private FileInfo.Metadata metadata;
    private boolean ended;

    FolderUpload(Target target, FileInfo wanted, Map<String, Integer> offers) throws IOException {
        super(target);
        this.offers = offers;
        metadata = wanted.metadata();
        restores = wanted.unix() != null;
        synchronized (offers) {
            if (!name.isEmpty() || (setsRoot() && folders.keeper().applies)) {
                try (Directory parent = parent()) {
                    int mode = stat(parent).metadata().mode();
                    if ((mode & OWNER_ALL) != OWNER_ALL)
                        setOrWarn("mode", () -> parent.setMode(Folders.lastPart(name), mode | OWNER_ALL));
                }
            }
            offers.merge(name, 1, Integer::sum);
        }
    }

    @Override
    public void finish(long size, FileInfo.Metadata latest) {
        metadata = latest.with(metadata.extras());
    }

    /** Otherwise the root's own mode and time are not a peer's to set. */
    private boolean setsRoot() {
        return restores || metadata.extras().has(Aspect.SPECIAL_BITS);
    }

    @Override
    boolean place(Commit commit) throws IOException {
        synchronized (offers) {
            if (!endOffer() || (name.isEmpty() && !setsRoot())) return true;
            if (!name.isEmpty()) checkSpelling();
            String last = Folders.lastPart(name);
            try (Directory parent = parent()) {
                FileInfo found = stat(parent);
                boolean newMode =
                        metadata.extras().isEmpty() ? setMode(parent, found) : setExtras(parent, last, found, metadata);
                boolean newTime = !found.hasTime(metadata.modified());
                if (!newMode && !newTime && isDurable(found, commit.start)) return true;
                if (newTime) setOrWarn("time", () -> parent.setModified(last, metadata.modified()));
                // A served folder need not belong to the server's user, and the client can do nothing about that.
                if (name.isEmpty() && !folders.keeper().applies) warning = "";
            }
        }
        commit.syncFolder(this, name);
        return true;
    }

    /** Says whether the mode had to change. */
    private boolean setMode(Directory parent, FileInfo found) throws IOException {
        int mode = (found.metadata().mode() & ~PEER_BITS) | (metadata.mode() & PEER_BITS) | (restores ? 0 : OWNER_LIST);
        if (found.metadata().mode() == mode) return false;
        setOrWarn("mode", () -> parent.setMode(Folders.lastPart(name), mode));
        return true;
    }

    private FileInfo stat(Directory parent) throws IOException {
        FileInfo found = parent.stat(Folders.lastPart(name));
        if (found == null || !found.isFolder()) throw new NoSuchFileException(name);
        return found;
    }

    /** Says whether this was the folder's last open upload. */
    private boolean endOffer() {
        ended = true;
        return offers.computeIfPresent(name, (same, count) -> count == 1 ? null : count - 1) == null;
    }

    @Override
    public void abandon(boolean keepPartial) {
        synchronized (offers) {
            if (!ended) endOffer();
        }
    }
}
