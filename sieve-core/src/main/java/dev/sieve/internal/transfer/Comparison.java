package dev.sieve.internal.transfer;

import dev.sieve.internal.mark.Document.DocumentChangedException;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.Cancellation;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.RawPaths;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.Objects;

/**
 * Tells whether what is stored has the content of what is offered.
 *
 * @param windowSeconds by how much two times may differ and still count as the same
 */
record Comparison(int windowSeconds) {
    boolean hasTime(FileInfo existing, Entry entry) {
        Instant offered = entry.attributes().modified();
        if (windowSeconds == 0) return existing.hasTime(offered);
        return Math.abs(existing.modified().getEpochSecond() - offered.getEpochSecond()) <= windowSeconds;
    }

    boolean isNewer(FileInfo existing, Entry entry) {
        return entry.kind() == Entry.Kind.FILE
                && existing.isFile()
                && !hasTime(existing, entry)
                && existing.modified().isAfter(entry.attributes().modified());
    }

    static boolean isOfKind(FileInfo existing, Entry entry) {
        return switch (entry.kind()) {
            case FILE, STREAM -> existing.isFile();
            case FOLDER -> existing.isFolder();
            case LINK -> existing.isLink();
            case SPECIAL -> existing.isSpecial();
        };
    }

    boolean isSame(Entry entry, Backend backend, String place, FileInfo existing) throws IOException {
        if (entry.kind() == Entry.Kind.LINK) {
            return existing.isLink() && RawPaths.isSameTarget(existing.target(), entry.target());
        }
        if (entry.kind() == Entry.Kind.SPECIAL) {
            return existing.unix() != null
                    && Objects.equals(existing.unix().special(), entry.extras().special());
        }
        if (entry.kind() != Entry.Kind.FILE || !existing.isFile()) return false;
        if (entry.digest().length == 0) {
            return hasTime(existing, entry) && backend.hasSize(place, existing, entry.size());
        }
        // An encrypted file is sent again, because a stored digest would let a thief test guesses.
        if (!backend.can(Backend.Capability.READ_BACK) || !backend.hasSize(place, existing, entry.size())) return false;
        try (FileDocument content = new FileDocument(backend.open(place), "", Cancellation.NEVER)) {
            return MessageDigest.isEqual(ContentDigest.of(content), entry.digest());
        } catch (AccessDeniedException | DocumentChangedException cannotTell) {
            return false;
        }
    }
}
