package dev.sieve.internal.store;

import java.io.IOException;

/** An entry on its way into a folder. */
abstract class DiskUpload implements Upload {
    final Folders folders;
    final String name;

    DiskUpload(Folders folders, String name) {
        this.folders = folders;
        this.name = name;
    }

    /** Puts the entry in its place, and tells the commit what it has to sync. Returns false if an old file stays. */
    abstract boolean place(Commit commit) throws IOException;

    final Directory parent() throws IOException {
        return folders.open(Names.parent(name));
    }
}
