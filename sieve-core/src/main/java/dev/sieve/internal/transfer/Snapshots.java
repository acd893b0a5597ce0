package dev.sieve.internal.transfer;

import dev.sieve.SieveException;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Verdict;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.text.Causes;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The earlier snapshots that {@code --link-dest} names. They are only read and linked to, never changed. */
final class Snapshots {
    /** A file in a snapshot that has an entry's content. */
    record Match(Backend.Place place, FileInfo found, boolean sameMetadata) {}

    private final Backend backend;
    private final String folder;
    private final Preserver preserver;
    private final Comparison comparison;
    private final List<Backend.Place> snapshots = new ArrayList<>();

    /** Takes the destination's folder, which need not exist, and refuses a path that leads where it may not. */
    Snapshots(
            Backend backend,
            String folder,
            List<String> paths,
            Preserver preserver,
            Comparison comparison,
            Consumer<String> warnings)
            throws SieveException {
        this.backend = backend;
        this.folder = folder;
        this.preserver = preserver;
        this.comparison = comparison;
        for (String path : paths) {
            try {
                Backend.Place place = backend.resolve(folder, path);
                FileInfo found = place.backend().stat(place.name());
                if (found != null && found.isFolder()) snapshots.add(place);
                else warnings.accept(missing(path));
            } catch (NoSuchFileException firstNight) {
                warnings.accept(missing(path));
            } catch (SieveException fatal) {
                throw fatal;
            } catch (IOException e) {
                throw new SieveException(
                        SieveException.Kind.REFUSED,
                        "--link-dest " + path + " is refused: " + Causes.of(e),
                        "name a folder relative to the destination, such as ../yesterday",
                        e);
            }
        }
    }

    private static String missing(String path) {
        return "--link-dest " + path + " is missing or is not a folder, so no files are linked to it";
    }

    /** Gives an entry the upload of a link or a copy, and returns null if no snapshot can spare it the transfer. */
    @Nullable
    Verdict share(IncomingEntry incoming, boolean dryRun) throws IOException {
        Match match = find(incoming);
        if (match == null) return null;
        if (!match.sameMetadata()) {
            if (!match.found().isFile()) return null;
            FileInfo.Metadata wanted = preserver.metadataOf(incoming.entry);
            return preserver.copy(incoming, match.place(), match.found(), wanted) ? Verdict.UPDATED : null;
        }
        if (!dryRun) incoming.upload = backend.link(incoming.place, match.place(), match.found());
        return Verdict.UNCHANGED;
    }

    /**
     * Returns the first earlier entry that is the same in every way, or else the first with the same content. A folder
     * never matches. An entry that has no old copy gets one, for a delta and for itemizing.
     */
    @Nullable
    Match find(IncomingEntry incoming) throws SieveException {
        Entry entry = incoming.entry;
        if (entry.kind() == Entry.Kind.STREAM) return null;
        Match best = null;
        for (Backend.Place snapshot : snapshots) {
            Backend.Place place = new Backend.Place(
                    snapshot.backend(), Names.join(snapshot.name(), Names.below(folder, incoming.place)));
            try {
                FileInfo found = place.backend().stat(place.name());
                // A link to the source itself would change whenever the source does.
                if (found == null || Overlap.isSource(entry, found)) continue;
                if (incoming.oldCopy == null && Comparison.isOfKind(found, entry)) incoming.oldCopy = place;
                if (!comparison.isSame(incoming.toStore, place.backend(), place.name(), found)) continue;
                if (Preserver.holds(place, found, preserver.metadataToShare(entry, found))) {
                    incoming.oldCopy = place;
                    return new Match(place, found, true);
                }
                if (best == null) best = new Match(place, found, false);
            } catch (SieveException fatal) {
                throw fatal;
            } catch (IOException unusable) {
                // A link may be in the way, where the source now has a folder. The file is then sent.
            }
        }
        if (best != null) incoming.oldCopy = best.place();
        return best;
    }
}
