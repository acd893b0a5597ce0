package dev.sieve.client;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.internal.filter.Excludes;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Verdict;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.transfer.Receiver;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives encrypted files their plain names as they are offered. Patterns mean those names, so they apply here. */
final class RestoreScreen implements Receiver.Screen {
    /** The listener does not hear of a name with this verdict. */
    static final Verdict EXCLUDED = new Verdict(FileResult.Outcome.PASSED_OVER, "the client excludes it");

    /** A file has become a link or a folder, or the reverse, and the old one stayed because its stored name differs. */
    static final String TWO_KINDS =
            "the server has both an encrypted file and a link or folder of this name; send again with --delete";

    private static final int MAX_REMEMBERED = 50_000;

    private final Decryption decryption;
    private final Excludes excludes;
    private final Receiver.Screen next;

    /** The latest entries. After a change of cipher or of kind, two stored entries have one plain name. */
    private final Map<String, Offered> recent = new LinkedHashMap<>();

    private record Offered(String stored, Instant modified, boolean hasContent) {}

    private @Nullable String excludedFolder;
    private boolean supersedes;

    RestoreScreen(Decryption decryption, Excludes excludes, Receiver.Screen next) {
        this.decryption = decryption;
        this.excludes = excludes;
        this.next = next;
    }

    @Override
    public @Nullable Verdict apply(Entry entry) throws SieveException {
        supersedes = false;
        String name = entry.hasContent() ? localName(entry.name()) : entry.name();
        boolean folder = entry.kind() == Entry.Kind.FOLDER;
        if (excludedFolder != null && Names.isBelow(excludedFolder, name)) return EXCLUDED;
        if (excludes.matches(name, folder)) {
            if (folder) excludedFolder = name;
            return EXCLUDED;
        }
        if (entry.hasContent() && name.equals(entry.name())) {
            return new Verdict(
                    FileResult.Outcome.UNREADABLE, "it is not encrypted; get it without a key, or exclude it");
        }
        Offered rival =
                recent.put(name, new Offered(entry.name(), entry.attributes().modified(), entry.hasContent()));
        if (recent.size() > MAX_REMEMBERED)
            recent.remove(recent.keySet().iterator().next());
        if (rival != null && !rival.stored().equals(entry.name())) {
            // Their times cannot tell which is the current one. A folder goes on, for the sake of what is in it.
            if (folder) return next.apply(entry);
            if (rival.hasContent() != entry.hasContent()) return new Verdict(FileResult.Outcome.UNREADABLE, TWO_KINDS);
            supersedes = entry.attributes().modified().isAfter(rival.modified());
            if (!supersedes) return new Verdict(FileResult.Outcome.PASSED_OVER, "an older copy under another cipher");
        }
        return next.apply(entry);
    }

    @Override
    public String localName(String stored) {
        return Objects.requireNonNullElse(decryption.plainName(stored), stored);
    }

    /** The older file is on its way, so the newer must not count as unchanged. No encrypted file has the size 0. */
    @Override
    public Entry local(Entry offered) {
        Entry entry = Receiver.Screen.super.local(offered);
        if (!supersedes) return entry;
        return new Entry(entry.kind(), entry.name(), 0, entry.attributes(), "")
                .with(entry.attributes(), entry.extras(), entry.firstName());
    }
}
