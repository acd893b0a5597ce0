package dev.sieve.internal.store;

import dev.sieve.internal.meta.Extras;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/** An entry without content: a symbolic link, which is stored as the text that it is, or a device, pipe or socket. */
final class NodeUpload extends DiskUpload {
    private final String target;
    private final Extras.@Nullable Special special;
    private FileInfo.Metadata metadata;

    NodeUpload(Target place, FileInfo wanted) throws ForbiddenNameException {
        super(place);
        target = wanted.target();
        metadata = wanted.metadata();
        special = metadata.extras().special();
        if (special == null && (target.isEmpty() || target.indexOf('\0') >= 0))
            throw new ForbiddenNameException("its target is no name");
    }

    @Override
    public void finish(long size, FileInfo.Metadata latest) {
        metadata = latest.with(metadata.extras());
    }

    @Override
    boolean place(Commit commit) throws IOException {
        String scratch = TempNames.claimScratch(folders, name);
        try (Directory folder = parent()) {
            String last = Names.last(scratch);
            boolean standIn = special != null && special.isDevice() && !folders.keeper().applies;
            if (special == null) folder.makeLink(last, target);
            else if (standIn)
                folder.openFile(last, Directory.Access.CREATE_PRIVATE).close();
            else ((LinuxDirectory) folder).makeSpecial(last, special);
            setOrWarn("time", () -> folder.setModified(last, metadata.modified()));
            FileInfo made = metadata.extras().isEmpty() ? null : checkMade(folder, last, standIn);
            // A stand-in without its record would be an empty file. The others have their records under their names.
            if (made != null && standIn) {
                setExtras(folder, last, made, metadata);
                if (!warning.isEmpty()) throw new IOException(warning);
                folder.sync(last);
            }
            boolean placed = commit.rename(this, last);
            if (made != null && placed && !standIn) {
                setExtras(folder, Names.last(name), made, metadata);
                commit.syncFolder(this, Names.parent(name));
            }
            return placed;
        } catch (IOException e) {
            TempNames.delete(folders, scratch);
            throw e;
        } finally {
            TempNames.release(folders, scratch);
        }
    }

    /** Whoever may write in the folder could have put another file under the name, to have it given away. */
    private FileInfo checkMade(Directory folder, String last, boolean standIn) throws IOException {
        FileInfo made = folder.stat(last);
        FileInfo.Kind kind =
                special == null ? FileInfo.Kind.LINK : standIn ? FileInfo.Kind.FILE : FileInfo.Kind.SPECIAL;
        if (made == null || made.kind() != kind || made.isShared()) throw new NoSuchFileException(name);
        return made;
    }
}
