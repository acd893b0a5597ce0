package dev.sieve.internal.folder;

import dev.sieve.SieveException;
import dev.sieve.internal.filter.Excludes;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Request;
import dev.sieve.internal.transfer.Source;
import dev.sieve.internal.transfer.Store;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a server serves: a folder, or something that can pass for one. Any thread may call it. A {@code home} is the
 * name of the folder at its top to which a client is confined, or empty.
 */
public interface Depot {
    /** A store that can say where its entries are. */
    interface Inbox extends Store {
        /** Returns the name, relative to the home, under which the entry with this reported name is stored. */
        String placeOf(String reportedName);

        /** Returns the regular file at such a place, if there is one on this machine. */
        default @Nullable Path fileAt(String place) {
            return null;
        }
    }

    /** Without a seal, files are stored as they arrive. */
    Inbox receive(String home, Request.Put request, FolderStore.Rules rules, @Nullable Seal seal) throws SieveException;

    /** Walks roots, whose own folders stand for the home. If the whole depot fails, it cancels the link. */
    Source send(String home, List<Root> roots, Excludes excludes, boolean recursive, Link link) throws SieveException;

    /** Removes what transfers have left unfinished long ago. What it cannot remove is left for the next sweep. */
    void sweep(Duration keepPartial);
}
