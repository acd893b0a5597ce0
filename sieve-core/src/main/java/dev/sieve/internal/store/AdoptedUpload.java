package dev.sieve.internal.store;

import java.io.IOException;

/** An entry that was there already. Most need nothing, and then cost no system call. */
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

    static boolean hasMode(FileInfo found, FileInfo.Metadata wanted) {
        return !found.isFile() || (found.metadata().mode() & PEER_BITS) == (wanted.mode() & PEER_BITS);
    }

    @Override
    boolean place(Commit commit) throws IOException {
        checkSpelling();
        int mode = metadata.mode() & PEER_BITS;
        boolean extras = !metadata.extras().isEmpty();
        boolean newMode = !extras && !hasMode(found, metadata);
        boolean newTime = !found.hasTime(metadata.modified());
        if (extras || newMode || newTime || touch) {
            try (Directory folder = parent()) {
                if (extras) setExtras(folder, Names.last(name), found, metadata);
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
