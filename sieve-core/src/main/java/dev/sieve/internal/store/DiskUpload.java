package dev.sieve.internal.store;

import dev.sieve.internal.text.Causes;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An entry on its way into a folder. */
abstract class DiskUpload implements Upload {
    /**
     * Where an entry goes.
     *
     * @param volume is null where each change needs a sync of its own
     * @param spellings is null where two names are never one
     */
    record Target(
            Folders folders,
            String name,
            @Nullable Volume volume,
            @Nullable Spellings spellings) {}

    /** Whatever has not changed for this long has been written back by the system. */
    private static final Duration WRITTEN_BACK = Duration.ofHours(1);

    /** Setuid, setgid and sticky come only with the extras. */
    static final int PEER_BITS = 0777;

    final Folders folders;
    final String name;
    final @Nullable Volume volume;
    final @Nullable Spellings spellings;
    volatile String warning = "";

    /** Whether it has the content of the file that it replaces. */
    boolean keepsNoVersion;

    DiskUpload(Target target) {
        folders = target.folders();
        name = target.name();
        volume = target.volume();
        spellings = target.spellings();
    }

    /** Puts the entry in its place, and tells the commit what it has to sync. Returns false if an old file stays. */
    abstract boolean place(Commit commit) throws IOException;

    final Directory parent() throws IOException {
        return folders.open(Names.parent(name));
    }

    final void checkSpelling() throws IOException {
        if (spellings != null) spellings.check(name);
    }

    /** Says whether something that was found on the disk is known to be durable, with its folder entry. */
    final boolean isDurable(FileInfo found, Instant now) {
        if (volume != null && volume.hasSynced(found)) return true;
        // FAT and some network shares give the modification time as the time of change, and a sender chooses that.
        return !found.changed().equals(found.modified())
                && found.changed().plus(WRITTEN_BACK).isBefore(now);
    }

    /**
     * Sets an attribute, or leaves a warning. The content is stored all the same where FAT has no modes, or the entry
     * is another user's. Says whether it was set.
     */
    final boolean setOrWarn(String attribute, Syncs.Task setter) throws IOException {
        try {
            setter.run();
            return true;
        } catch (FileSystemException refused) {
            if (refused instanceof NoSuchFileException) throw refused;
            if (warning.isEmpty()) warning = "its " + attribute + " could not be set: " + Causes.of(refused);
            return false;
        }
    }

    /**
     * Gives the mode and the extras to the file that has a name now, unless that is no longer the one that was found.
     * Says whether anything had to change.
     */
    final boolean setExtras(Directory folder, String last, FileInfo found, FileInfo.Metadata wanted)
            throws IOException {
        LinuxDirectory linux = (LinuxDirectory) folder;
        try (Descriptor file = Descriptor.open(linux.descriptor.number, last, Linux.O_PATH)) {
            FileInfo stat = Linux.stat(file.number, "");
            if (stat == null || !stat.isSameFile(found)) throw new NoSuchFileException(name);
            return setExtras(linux, file, stat, wanted);
        }
    }

    final boolean setExtras(LinuxDirectory folder, Descriptor file, FileInfo stat, FileInfo.Metadata wanted)
            throws IOException {
        Keeper keeper = folders.keeper();
        MetadataPlan plan =
                new MetadataPlan(keeper, new StoredEntry(keeper, folder, name, stat, Xattrs.of(file)), wanted);
        plan.apply(file, this);
        return !plan.isEmpty();
    }
}
