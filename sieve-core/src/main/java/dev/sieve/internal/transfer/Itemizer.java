package dev.sieve.internal.transfer;

import dev.sieve.internal.meta.Aspect;
import dev.sieve.internal.meta.Extras;
import dev.sieve.internal.protocol.Answers;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Verdict;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.FileInfo;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says what differs about an entry, in the eleven letters of rsync's {@code --itemize-changes}. */
record Itemizer(Backend backend, Preserver preserver, Comparison comparison) {
    private static final String NEW = "+++++++++";
    private static final String SAME = ".........";

    /**
     * Returns null if nothing changes. The first letter of a file that travels is {@code >}, in either direction.
     *
     * @param existing what had the entry's place, or null
     */
    @Nullable
    String describe(IncomingEntry incoming, @Nullable FileInfo existing, Answers.Answer answer) throws IOException {
        Entry entry = incoming.entry;
        char type = typeOf(entry);
        // As in rsync, a name that is new here is compared with the earlier snapshot.
        Backend.Place place = existing == null ? incoming.oldCopy : new Backend.Place(backend, incoming.place);
        FileInfo old =
                existing != null || place == null ? existing : place.backend().stat(place.name());
        char action = incoming.linked ? 'h' : entry.hasContent() ? '>' : 'c';
        if (place == null || old == null || !Comparison.isOfKind(old, entry)) return "" + action + type + NEW;

        boolean travels =
                type != 'd' && !incoming.linked && !(answer instanceof Verdict verdict && verdict.isUnchanged());
        String letters = letter('c', travels && (!entry.hasContent() || entry.digest().length > 0))
                + letter('s', entry.hasContent() && (travels || incoming.linked) && !hasSize(place, old, entry))
                + letter('t', !comparison.hasTime(old, entry))
                + metadataLetters(entry, place, old);
        if (travels || (incoming.linked && existing != null)) return "" + action + type + letters;
        if (letters.equals(SAME)) return null;
        return "" + (incoming.linked ? 'h' : existing == null ? 'c' : '.') + type + letters;
    }

    /** An encrypted file is larger than what it holds. */
    private static boolean hasSize(Backend.Place place, FileInfo old, Entry entry) throws IOException {
        return place.backend().hasSize(place.name(), old, entry.size());
    }

    private static char typeOf(Entry entry) {
        Extras.Special special = entry.extras().special();
        return switch (entry.kind()) {
            case FILE, STREAM -> 'f';
            case FOLDER -> 'd';
            case LINK -> 'L';
            case SPECIAL -> special != null && special.isDevice() ? 'D' : 'S';
        };
    }

    /** Returns the letters {@code poguax}. What the receiver would leave as it is, such as an owner, does not count. */
    private String metadataLetters(Entry entry, Backend.Place place, FileInfo old) throws IOException {
        FileInfo.Metadata wanted = preserver.metadataOf(entry);
        Extras extras = wanted.extras();
        if (!extras.isEmpty()
                && Preserver.holds(place, old, new FileInfo.Metadata(wanted.mode(), old.modified(), extras))) {
            return "......";
        }
        FileInfo.Metadata had = extras.isEmpty() ? old.metadata() : preserver.describe(place, old);
        Extras before = had.extras().over(extras);
        boolean mode = (had.mode() & 0777) != wanted.mode() || before.specialBits() != extras.specialBits();
        boolean acl = !isSame(before.acl(), extras.acl()) || !isSame(before.defaultAcl(), extras.defaultAcl());
        return letter('p', mode && !old.isLink())
                + letter('o', extras.has(Aspect.OWNER) && !isSame(before.user(), extras.user()))
                + letter('g', extras.has(Aspect.GROUP) && !isSame(before.group(), extras.group()))
                + "."
                + letter('a', acl)
                + letter('x', !before.xattrs().equals(extras.xattrs()));
    }

    private static boolean isSame(Extras.Account one, Extras.Account other) {
        return one.id() == other.id() || (!one.name().isEmpty() && one.name().equals(other.name()));
    }

    private static boolean isSame(List<Extras.AclEntry> one, List<Extras.AclEntry> other) {
        return one.size() == other.size()
                && one.stream()
                        .allMatch(entry -> other.stream()
                                .anyMatch(twin -> twin.tag() == entry.tag()
                                        && twin.permissions() == entry.permissions()
                                        && isSame(twin.account(), entry.account())));
    }

    private static String letter(char letter, boolean differs) {
        return differs ? String.valueOf(letter) : ".";
    }
}
