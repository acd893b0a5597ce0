package dev.sieve.internal.transfer;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.internal.meta.Aspect;
import dev.sieve.internal.meta.Extras;
import dev.sieve.internal.meta.Preservation;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Feature;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Verdict;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.text.Causes;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The receiver's rules for metadata: what of it a request keeps, and how an unchanged file gets new metadata. */
public final class Preserver {
    private final Backend backend;
    private final Preservation preserve;
    private final Comparison comparison;
    private final boolean dryRun;

    /** Refuses a request that requires what the backend cannot keep in a folder, and drops the rest of that. */
    Preserver(Backend backend, String folder, Preservation asked, Comparison comparison, boolean dryRun)
            throws SieveException {
        this.backend = backend;
        this.comparison = comparison;
        this.dryRun = dryRun;
        if (!asked.linkDests().isEmpty()) {
            String lack = lack(Aspect.HARD_LINKS, folder);
            if (lack != null) throw refusal("the destination cannot keep hard links, as " + lack, "--link-dest");
        }
        if (asked.wanted().isEmpty()) {
            preserve = asked;
            return;
        }
        Set<Aspect> kept = EnumSet.noneOf(Aspect.class);
        for (Aspect aspect : asked.wanted()) {
            String lack = lack(aspect, folder);
            if (lack == null) kept.add(aspect);
            else if (asked.required().contains(aspect))
                throw refusal("the destination cannot keep " + aspect.noun + ", as " + lack, aspect.flag);
        }
        preserve = asked.only(kept);
    }

    private @Nullable String lack(Aspect aspect, String folder) throws SieveException {
        try {
            return backend.lacks(aspect, folder);
        } catch (SieveException fatal) {
            throw fatal;
        } catch (IOException e) {
            throw new SieveException(
                    SieveException.Kind.STORAGE,
                    "cannot store into " + folder + ": " + Causes.of(e),
                    "choose another destination",
                    e);
        }
    }

    static SieveException refusal(String cause, String flag) {
        return new SieveException(SieveException.Kind.REFUSED, cause + "; leave out " + flag);
    }

    /**
     * Refuses to go on with a server that would ignore what was required. With only {@code -a}, an older server keeps
     * what it always kept.
     *
     * @param ofReceiver what the server is asked as the receiver, which is nothing in a get
     */
    public static void checkServer(Link link, Preservation ofReceiver, Preservation ofSender) throws SieveException {
        if (link.has(Feature.METADATA)) return;
        if (!ofSender.required().isEmpty()) throw tooOld(Aspect.flagsOf(ofSender.required()));
        if (!ofReceiver.linkDests().isEmpty()) throw tooOld("--link-dest");
        if (ofSender.copyLinks() && !ofReceiver.copyLinks()) throw tooOld("--copy-links");
    }

    private static SieveException tooOld(String flag) {
        return new SieveException(
                SieveException.Kind.REFUSED,
                "the server is too old for " + flag + "; upgrade Sieve on the server, or leave out " + flag);
    }

    boolean keeps(Aspect aspect) {
        return preserve.has(aspect);
    }

    /** Returns what an entry is to be stored with. Whatever else the sender has added is ignored. */
    FileInfo.Metadata metadataOf(Entry entry) {
        FileInfo.Metadata metadata = Destination.metadataOf(entry.attributes());
        return entry.extras().isEmpty()
                ? metadata
                : metadata.with(entry.extras().only(preserve.wanted()));
    }

    /** Returns what a file that would be shared must have. A time within the window is not worth a copy. */
    FileInfo.Metadata metadataToShare(Entry entry, FileInfo found) {
        FileInfo.Metadata metadata = metadataOf(entry);
        return comparison.hasTime(found, entry)
                ? new FileInfo.Metadata(metadata.mode(), found.modified(), metadata.extras())
                : metadata;
    }

    FileInfo.Metadata describe(Backend.Place place, FileInfo found) throws IOException {
        try {
            return place.backend().describe(place.name(), found, preserve).metadata();
        } catch (AccessDeniedException cannotTell) {
            return found.metadata();
        }
    }

    /** Says whether the root of the backend gets the metadata of a folder whose contents are sent into it. */
    boolean setsRoot(Entry folder) {
        return metadataOf(folder).extras().has(Aspect.SPECIAL_BITS);
    }

    @Nullable
    Verdict objectToSpecial(Entry entry) {
        Extras.Special special = metadataOf(entry).extras().special();
        if (special == null) return new Verdict(FileResult.Outcome.PASSED_OVER, Source.SPECIAL);
        if (!special.isDevice() || backend.can(Backend.Capability.DEVICES)) return null;
        return new Verdict(FileResult.Outcome.PASSED_OVER, "a device, which only root can make");
    }

    /**
     * Gives an unchanged entry the upload that brings its metadata up to date. A file with other names, which may be in
     * a snapshot, is never changed in place. Returns null if the entry has to be stored anew.
     */
    @Nullable
    Verdict adopt(IncomingEntry incoming, FileInfo existing, FileInfo.Metadata wanted) throws IOException {
        Entry entry = incoming.entry;
        Backend.Place place = new Backend.Place(backend, incoming.place);
        boolean holds = holds(place, existing, wanted)
                || (existing.isShared() && holds(place, existing, metadataToShare(entry, existing)));
        if (!holds && existing.isShared()) {
            return existing.isFile() && copy(incoming, place, existing, wanted) ? Verdict.UPDATED : null;
        }
        if (!dryRun) {
            boolean asItIs = holds && (existing.isShared() || !wanted.extras().isEmpty());
            FileInfo.Metadata metadata = asItIs ? existing.metadata() : wanted;
            incoming.upload = backend.adopt(incoming.place, existing, metadata);
            // An older sender has only this to go by: if the two are one file, it sees it change and keeps it.
            if (entry.digest().length > 0 || existing.isLink()) incoming.upload.finish(entry.size(), metadata);
        }
        return holds ? Verdict.UNCHANGED : Verdict.UPDATED;
    }

    static boolean holds(Backend.Place place, FileInfo found, FileInfo.Metadata wanted) throws IOException {
        try {
            return place.backend().holds(place.name(), found, wanted);
        } catch (AccessDeniedException cannotTell) {
            return false;
        }
    }

    /** Gives an entry the upload of a local copy, or returns false if its content has to travel after all. */
    boolean copy(IncomingEntry incoming, Backend.Place original, FileInfo found, FileInfo.Metadata wanted)
            throws SieveException {
        try {
            if (!dryRun) incoming.upload = backend.copy(incoming.place, original, found, wanted);
            return true;
        } catch (SieveException fatal) {
            throw fatal;
        } catch (IOException unreadable) {
            return false;
        }
    }

    /** Returns the verdict on an entry that was placed. Under a flag that requires metadata, a lack of it is a failure. */
    Verdict placed(String warning) {
        if (warning.isEmpty() || preserve.required().isEmpty()) return new Verdict(FileResult.Outcome.STORED, warning);
        return new Verdict(FileResult.Outcome.UNSTORABLE, "it is stored, but " + warning);
    }
}
