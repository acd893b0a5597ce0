package dev.sieve.internal.folder;

import dev.sieve.internal.protocol.Attributes;
import dev.sieve.internal.protocol.Verdict;
import dev.sieve.internal.transfer.Store;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A folder, which exists from its offer on and gets its mode and time once all that is in it has arrived. */
final class IncomingFolder implements Store.Incoming {
    private static final int OWNER_ALL = 0700;
    /** Without these the receiver could neither sync the folder nor enter it tomorrow. */
    private static final int OWNER_LIST = 0500;
    /** Setgid and sticky are the receiving admin's choice. */
    private static final int SPECIAL_BITS = 07000;

    private final Folders folders;
    private final Path path;
    private final @Nullable Sweeper sweeper;
    private Attributes attributes;

    IncomingFolder(Folders folders, Path path, Attributes attributes, @Nullable Sweeper sweeper) throws IOException {
        this.folders = folders;
        this.sweeper = sweeper;
        this.path = path;
        this.attributes = attributes;
        int permissions = Stat.of(path).permissions();
        if ((permissions & OWNER_ALL) != OWNER_ALL) Stat.setPermissions(path, permissions | OWNER_ALL);
        folders.open(path);
    }

    @Override
    public void end(long size, Attributes latest) {
        attributes = latest;
    }

    @Override
    public Verdict publish() throws IOException {
        if (!folders.end(path)) return Verdict.STORED;
        if (sweeper != null) sweeper.sweep(path);
        Stat stat = Stat.of(path);
        int permissions = (stat.permissions() & SPECIAL_BITS) | attributes.mode() | OWNER_LIST;
        if (stat.permissions() == permissions && stat.hasTime(attributes.modified())) return Verdict.STORED;
        Stat.setPermissions(path, permissions);
        try {
            Stat.setModified(path, attributes.modified());
        } catch (FileSystemException notOurs) {
            // A folder that is shared with other users keeps its own time.
        }
        folders.changed(path);
        return Verdict.STORED;
    }
}
