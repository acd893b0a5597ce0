package dev.sieve.internal.transfer;

import dev.sieve.SieveException;
import dev.sieve.internal.protocol.Notices;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.protocol.Request;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.text.RawText;
import dev.sieve.internal.text.Remedy;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.function.Consumer;

/** Deletes single names for one request, up to its limit, and tells of each. For one thread at a time. */
final class Deleter {
    private final Backend backend;
    private final String base;
    private final boolean dryRun;
    private final boolean keepsVersions;
    private final Consumer<Notices.Notice> notices;
    private long allowed;
    private long overLimit;

    Deleter(
            Backend backend,
            String base,
            Request.Put request,
            boolean keepsVersions,
            Consumer<Notices.Notice> notices) {
        this.backend = backend;
        this.base = base;
        this.keepsVersions = keepsVersions;
        this.notices = notices;
        dryRun = request.dryRun();
        allowed = request.mirror().maxDeletions();
    }

    boolean changesNothing() {
        return dryRun;
    }

    boolean keepsVersions() {
        return keepsVersions;
    }

    /** Says whether the receiver keeps a name whatever a client asks. */
    boolean isKept(String place) {
        return backend.isMarker(place) || (keepsVersions && Names.isVersion(place));
    }

    /**
     * Deletes a file, a link or an empty folder, and says whether its name is free.
     *
     * @param asVersion whether it is renamed instead, which also works for a folder that is not empty
     */
    boolean delete(String place, FileInfo found, boolean asVersion) throws SieveException {
        if (allowed == 0) {
            overLimit++;
            return false;
        }
        try {
            if (!dryRun) remove(place, found, asVersion);
        } catch (NoSuchFileException goneAlready) {
            return true;
        } catch (IOException e) {
            fail(place, e);
            return false;
        }
        allowed--;
        String stored = found.isFile() ? backend.storedName(place) : place;
        notices.accept(new Notices.Notice(Notices.Kind.DELETED, shown(place), found.isFolder() ? "/" : "", stored));
        return true;
    }

    private void remove(String place, FileInfo found, boolean asVersion) throws IOException {
        if (asVersion) {
            backend.retire(place);
        } else if (!found.isFolder()) {
            backend.remove(place, found);
        } else if (backend.can(Backend.Capability.FOLDERS)) {
            // Unfinished files are hidden from listings, and would keep the folder from being empty, however new.
            backend.sweep(place, 1, Duration.ofDays(-1));
            FileInfo emptied = backend.stat(place);
            if (emptied == null) throw new NoSuchFileException(place);
            if (!emptied.isSameFile(found)) throw new IOException("it has been replaced");
            backend.remove(place, emptied);
        }
    }

    void fail(String place, IOException cause) throws SieveException {
        if (cause instanceof SieveException fatal) throw fatal;
        notices.accept(
                new Notices.Notice(Notices.Kind.NOT_DELETED, shown(place), "cannot delete it: " + Causes.of(cause)));
    }

    /** Tells of the deletions that the limit held back. */
    void finish() {
        if (overLimit == 0) return;
        String text = "the limit on deletions was reached, and " + overLimit
                + " more were left undone; check the source, or " + Remedy.RAISE_MAX_DELETE;
        notices.accept(new Notices.Notice(Notices.Kind.NOT_DELETED, ".", text));
    }

    /** Returns the name in the transfer. A disk may hold one that is too long for the wire. */
    private String shown(String place) {
        String name = place.equals(base) ? "." : Names.below(base, place);
        return RawText.encode(name).length <= Protocol.MAX_NAME_BYTES ? name : ".../" + Names.last(name);
    }
}
