package dev.sieve.internal.store;

import java.io.IOException;
import java.time.Instant;

/** A symbolic link, which is stored as the text that it is. */
final class LinkUpload extends DiskUpload {
    private final String target;
    private Instant modified;

    LinkUpload(Target place, FileInfo wanted) throws ForbiddenNameException {
        super(place);
        target = wanted.target();
        modified = wanted.modified();
        if (target.isEmpty() || target.indexOf('\0') >= 0) throw new ForbiddenNameException("its target is no name");
    }

    @Override
    public void finish(long size, FileInfo.Metadata metadata) {
        modified = metadata.modified();
    }

    @Override
    boolean place(Commit commit) throws IOException {
        String scratch = TempNames.claimScratch(folders, name);
        try (Directory folder = parent()) {
            folder.makeLink(Names.last(scratch), target);
            setOrWarn("time", () -> folder.setModified(Names.last(scratch), modified));
            return commit.rename(this, Names.last(scratch));
        } catch (IOException e) {
            TempNames.delete(folders, scratch);
            throw e;
        } finally {
            TempNames.release(folders, scratch);
        }
    }
}
