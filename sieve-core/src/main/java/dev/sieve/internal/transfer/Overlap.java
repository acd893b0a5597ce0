package dev.sieve.internal.transfer;

import dev.sieve.SieveException;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.ForbiddenNameException;
import dev.sieve.internal.store.Identities;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.ProbeNames;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The receiver's check that an entry is not stored onto its own source, or into it. For one thread at a time. */
final class Overlap {
    private static final String INTO_ITSELF =
            "it is in the destination, and would be copied into itself; exclude that folder, or choose a destination outside the source";
    private static final String ONTO_SOURCE =
            "it would be stored inside the source itself; choose a destination outside the source";

    private final Backend backend;
    private final String base;
    private final long baseIdentity;

    /** The last folder that was refused. What is in a folder is offered straight after it. */
    private @Nullable String refusedFolder;

    private String refusal = "";
    private String absentProbe = "";

    /** Takes the destination's folder, which in a dry run need not exist. */
    Overlap(Backend backend, String base) throws IOException {
        this.backend = backend;
        this.base = base;
        baseIdentity = Identities.of(backend.stat(base));
    }

    /** Checks the folders of an entry that is to be stored as {@code place}, and refuses the request if that is futile. */
    void checkFolders(Entry entry, String place) throws IOException {
        Entry.Identity identity = entry.identity();
        if (baseIdentity != 0 && identity.root() == baseIdentity) {
            throw new SieveException(
                    SieveException.Kind.REFUSED,
                    "the source and the destination are the same folder; choose another destination");
        }
        if (refusedFolder != null && Names.isBelow(refusedFolder, entry.name()))
            throw new ForbiddenNameException(refusal);
        if (entry.kind() != Entry.Kind.FOLDER) {
            if (holdsProbe(Names.parent(place), identity)) throw new ForbiddenNameException(ONTO_SOURCE);
        } else if ((baseIdentity != 0 && identity.self() == baseIdentity) || holdsProbe(base, identity)) {
            throw refuse(entry, INTO_ITSELF);
        } else if (isSourceFolder(place, identity)) {
            throw refuse(entry, ONTO_SOURCE);
        }
    }

    private boolean isSourceFolder(String place, Entry.Identity identity) throws IOException {
        FileInfo existing = identity.equals(Entry.Identity.UNKNOWN) ? null : backend.stat(place);
        if (existing == null || !existing.isFolder()) return false;
        long there = Identities.of(existing);
        return (there != 0 && (there == identity.self() || there == identity.root())) || holdsProbe(place, identity);
    }

    /** Says whether the file or link that has an entry's place is the entry's own source, or a hard link to it. */
    static boolean isSource(Entry entry, FileInfo existing) {
        return entry.identity().self() != 0 && entry.identity().self() == Identities.of(existing);
    }

    static ForbiddenNameException sameFile() {
        return new ForbiddenNameException(
                "the source and the destination are the same file; choose another destination");
    }

    private boolean holdsProbe(String folder, Entry.Identity identity) throws IOException {
        if (identity.probe() == 0) return false;
        String probe = ProbeNames.in(folder, identity.probe());
        if (probe.equals(absentProbe)) return false;
        if (backend.stat(probe) != null) return true;
        absentProbe = probe;
        return false;
    }

    private ForbiddenNameException refuse(Entry folder, String reason) {
        refusedFolder = folder.name();
        refusal = reason;
        return new ForbiddenNameException(reason);
    }
}
