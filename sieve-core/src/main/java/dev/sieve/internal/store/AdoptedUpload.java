package dev.sieve.internal.store;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** A file or link that was there already, and needs only its metadata and a sync. */
final class AdoptedUpload extends DiskUpload {
    private final FileInfo found;
    private final FileInfo.Metadata metadata;
    private boolean touch;

    AdoptedUpload(Folders folders, String name, FileInfo found, FileInfo.Metadata metadata) {
        super(folders, name);
        this.found = found;
        this.metadata = metadata;
    }

    @Override
    public void finish(long size, FileInfo.Metadata same) {
        touch = true;
    }

    @Override
    boolean place(Commit commit) throws IOException {
        int mode = metadata.mode() & 0777;
        if (found.isFile() && (found.metadata().mode() & 0777) != mode) {
            try (Directory folder = parent()) {
                folder.setMode(Names.last(name), mode);
            } catch (FileSystemException refused) {
                // FAT and some network shares have no modes, and another user's file keeps its own.
                if (refused instanceof NoSuchFileException) throw refused;
            }
        }
        if (touch || !found.hasTime(metadata.modified())) {
            try (Directory folder = parent()) {
                folder.setModified(Names.last(name), metadata.modified());
            }
        }
        if (found.isFile()) commit.syncFile(this);
        commit.syncFolder(folders, Names.parent(name));
        return true;
    }
}
