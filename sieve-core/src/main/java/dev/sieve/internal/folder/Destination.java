package dev.sieve.internal.folder;

import dev.sieve.SieveException;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.protocol.Request;
import dev.sieve.internal.store.ForbiddenNameException;
import dev.sieve.internal.store.Names;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Checks the names of one request's entries, and says where in a store each goes. */
public final class Destination {
    /** What the store has at the request's path. It is asked only for the first entry. */
    public interface Ground {
        boolean isFolder(String name) throws IOException;

        /** Hears which folder the entries will go into. */
        default void prepare(String folder) throws IOException {}
    }

    private final String base;
    private final boolean mayRename;
    private final String suffix;
    private boolean started;
    private @Nullable String lonePlace;

    /** Refuses a request whose path leads out of the store. */
    public Destination(Request.Put request, @Nullable Seal seal) throws SieveException {
        base = Names.normalise(request.path());
        mayRename = request.single() && !Names.meansContents(request.path());
        suffix = seal == null ? "" : seal.suffix();
    }

    /** Returns the name, relative to the store, that an entry is to have. */
    public String admit(Entry entry, Ground ground) throws IOException {
        if (lonePlace != null) throw Faults.violation("a second entry in a request for one file");
        if (!started) start(entry, ground);
        boolean topFolder = entry.name().isEmpty() && entry.kind() == Entry.Kind.FOLDER;
        String fault = topFolder ? null : Names.fault(entry.name());
        if (fault != null) throw new ForbiddenNameException(fault);
        if (entry.kind() == Entry.Kind.STREAM && lonePlace == null) {
            throw new SieveException(
                    SieveException.Kind.USAGE, "standard input needs a file name; end the destination with one");
        }
        return placeOf(reportedName(entry));
    }

    /** As with rsync and cp, a lone file takes the destination's name unless that is a folder. */
    private void start(Entry first, Ground ground) throws IOException {
        started = true;
        if (mayRename && first.kind() != Entry.Kind.FOLDER && !ground.isFolder(base)) {
            lonePlace = withSuffix(base, first);
        }
        ground.prepare(lonePlace == null ? base : Names.parent(base));
    }

    /** Returns an entry's own name, with the seal's suffix if it is a file. */
    public String reportedName(Entry entry) {
        return withSuffix(entry.name(), entry);
    }

    public String placeOf(String reportedName) {
        return lonePlace == null ? Names.join(base, reportedName) : lonePlace;
    }

    String base() {
        return base;
    }

    private String withSuffix(String name, Entry entry) {
        return entry.hasContent() ? name.concat(suffix) : name;
    }
}
