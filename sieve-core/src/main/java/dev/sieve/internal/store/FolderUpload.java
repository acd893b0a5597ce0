package dev.sieve.internal.store;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Map;

/** A folder, which exists from its offer on and gets its mode and time once all that is in it has arrived. */
final class FolderUpload extends DiskUpload {
    private static final int OWNER_ALL = 0700;

    /** Without these the receiver could neither sync the folder nor enter it tomorrow. */
    private static final int OWNER_LIST = 0500;

    /** Counts the open uploads of each folder, since several sources may offer one again before it is committed. */
    private final Map<String, Integer> offers;

    private FileInfo.Metadata metadata;
    private boolean ended;

    FolderUpload(Target target, FileInfo wanted, Map<String, Integer> offers) throws IOException {
        super(target);
        this.offers = offers;
        metadata = wanted.metadata();
        synchronized (offers) {
            if (!name.isEmpty()) {
                try (Directory parent = parent()) {
                    int mode = stat(parent).metadata().mode();
                    if ((mode & OWNER_ALL) != OWNER_ALL)
                        setOrWarn("mode", () -> parent.setMode(Names.last(name), mode | OWNER_ALL));
                }
            }
            offers.merge(name, 1, Integer::sum);
        }
    }

    @Override
    public void finish(long size, FileInfo.Metadata latest) {
        metadata = latest;
    }

    @Override
    boolean place(Commit commit) throws IOException {
        synchronized (offers) {
            // The root's own mode and time are not a peer's to set.
            if (!endOffer() || name.isEmpty()) return true;
            checkSpelling();
            try (Directory parent = parent()) {
                FileInfo found = stat(parent);
                int mode = (found.metadata().mode() & ~PEER_BITS) | (metadata.mode() & PEER_BITS) | OWNER_LIST;
                boolean newMode = found.metadata().mode() != mode;
                boolean newTime = !found.hasTime(metadata.modified());
                if (!newMode && !newTime && isDurable(found, commit.start)) return true;
                if (newMode) setOrWarn("mode", () -> parent.setMode(Names.last(name), mode));
                if (newTime) setOrWarn("time", () -> parent.setModified(Names.last(name), metadata.modified()));
            }
        }
        commit.syncFolder(this, name);
        return true;
    }

    private FileInfo stat(Directory parent) throws IOException {
        FileInfo found = parent.stat(Names.last(name));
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
