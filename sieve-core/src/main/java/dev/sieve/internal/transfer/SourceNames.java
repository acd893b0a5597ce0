package dev.sieve.internal.transfer;

import dev.sieve.SieveException;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.HashPairs;
import dev.sieve.internal.store.Identities;
import dev.sieve.internal.text.Causes;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;

/**
 * What a receiver that deletes knows of the source. It keeps only hashes, and if two collide, a name that should have
 * been deleted stays.
 */
final class SourceNames {
    /** What the source has under a name. */
    enum Kind {
        FOLDER,
        /** A file, a link or anything else that is no folder. */
        OTHER,
        /** Something that could not be sent in full. */
        GAP;

        private long code() {
            return this == FOLDER ? 1 : this == OTHER ? 2 : 3;
        }
    }

    private final HashPairs names = new HashPairs();

    /** The sources that are on this machine, and so might lie inside the destination. */
    private final Set<Long> identities = new HashSet<>();

    void add(String name, Kind kind) throws SieveException {
        try {
            names.makeRoom();
        } catch (IOException e) {
            throw new SieveException(
                    SieveException.Kind.STORAGE,
                    "the receiver cannot keep the list of names that a mirror needs: " + Causes.of(e),
                    "free some space in its temporary folder",
                    e);
        }
        names.add(Fingerprint.of(name), kind.code());
    }

    void addSource(Entry.Identity identity) throws SieveException {
        long source = identity.root() != 0 ? identity.root() : identity.self();
        if (source != 0 && identities.add(source) && identities.size() > Protocol.MAX_MIRRORED_SOURCES) {
            throw new SieveException(
                    SieveException.Kind.USAGE,
                    "a mirror has over " + Protocol.MAX_MIRRORED_SOURCES + " sources; send the folder that holds them");
        }
    }

    boolean has(String name) {
        return names.any(Fingerprint.of(name)) != 0;
    }

    boolean has(String name, Kind kind) {
        return has(name) && names.get(Fingerprint.of(name)).contains(kind.code());
    }

    /** Says whether a name is a folder of which every entry was offered, or named as a gap. */
    boolean isListedFolder(String name) {
        return has(name, Kind.FOLDER) && !has(name, Kind.GAP);
    }

    boolean isSource(FileInfo found) {
        return identities.contains(Identities.of(found));
    }
}
