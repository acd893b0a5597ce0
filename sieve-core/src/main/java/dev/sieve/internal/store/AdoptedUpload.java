package dev.sieve.internal.store;

import java.io.IOException;

/** A file or link that was there already. Most need nothing, and then cost no system call. */
final class AdoptedUpload extends DiskUpload {
    private final FileInfo found;
    private final FileInfo.Metadata metadata;
    private boolean touch;

    AdoptedUpload(Target target, FileInfo found, FileInfo.Metadata metadata) {
        super(target);
        this.found = found;
        this.metadata = metadata;
    }

    @Override
    public void finish(long size, FileInfo.Metadata same) {
        touch = true;
    }

    @Override
    boolean place(Commit commit) throws IOException {
        checkSpelling();
        int mode = metadata.mode() & PEER_BITS;
        boolean newMode = found.isFile() && (found.metadata().mode() & PEER_BITS) != mode;
        boolean newTime = !found.hasTime(metadata.modified());
        if (newMode || newTime || touch) {
            try (Directory folder = parent()) {
                if (newMode) setOrWarn("mode", () -> folder.setMode(Names.last(name), mode));
                Syncs.Task setTime = () -> folder.setModified(Names.last(name), metadata.modified());
                // A sender relies on the touch to notice that this file is its own source.
                if (touch) setTime.run();
                else if (newTime) setOrWarn("time", setTime);
            }
        } else if (isDurable(found, commit.start)) {
            return true;
        }
        if (found.isFile()) commit.syncFile(this);
        commit.syncFolder(this, Names.parent(name));
        return true;
    }
}
