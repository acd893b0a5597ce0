package dev.sieve.internal.store;

import java.io.IOException;

/** One more name for an entry that is stored already. */
final class HardLinkUpload extends DiskUpload {
    private final Folders from;
    private final String existing;
    private final FileInfo found;

    HardLinkUpload(Target target, Folders from, String existing, FileInfo found) {
        super(target);
        this.from = from;
        this.existing = existing;
        this.found = found;
    }

    @Override
    public void finish(long size, FileInfo.Metadata metadata) {}

    @Override
    boolean place(Commit commit) throws IOException {
        String scratch = TempNames.claimScratch(folders, name);
        try (Directory folder = parent();
                Directory source = from.open(Names.parent(existing))) {
            folder.makeHardLink(Names.last(scratch), source, Folders.lastPart(existing));
            FileInfo linked = folder.stat(Names.last(scratch));
            if (linked == null || !linked.isSameContent(found))
                throw new IOException("the file to link to has changed");
            // Renaming one name of a file onto another does nothing, and would leave the scratch name behind.
            FileInfo old = folder.stat(Names.last(name));
            if (old != null && old.isSameFile(linked)) folder.remove(Names.last(scratch), false);
            else if (!commit.rename(this, Names.last(scratch))) return false;
            if (!linked.isFile() && folders.isServed() && folder instanceof LinuxDirectory linux) {
                SideRecords.put(
                        linux, Names.last(name), SideRecords.get((LinuxDirectory) source, Names.last(existing)));
            }
            if (linked.isFile() && !isDurable(found, commit.start)) commit.syncFile(this);
            commit.syncFolder(this, Names.parent(name));
            return true;
        } catch (IOException e) {
            TempNames.delete(folders, scratch);
            throw e;
        } finally {
            TempNames.release(folders, scratch);
        }
    }
}
