package dev.sieve.internal.transfer;

import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.store.FileInfo;
import org.jspecify.annotations.Nullable;

/** Says what differs about an entry, in the eleven letters of rsync's {@code --itemize-changes}. */
final class Itemizer {
    private static final String NEW = "+++++++++";
    private static final String SAME = ".........";

    private Itemizer() {}

    /**
     * Returns null if nothing changes. The first letter of a file that travels is {@code >}, in either direction.
     *
     * @param existing what had the entry's place, or null
     * @param travels whether the entry is stored anew
     */
    static @Nullable String describe(Entry entry, @Nullable FileInfo existing, boolean travels, boolean sameTime) {
        boolean folder = entry.kind() == Entry.Kind.FOLDER;
        boolean link = entry.kind() == Entry.Kind.LINK;
        String action = entry.hasContent() ? ">f" : folder ? "cd" : link ? "cL" : "cS";
        if (existing == null || existing.isLink() != link) return action + NEW;
        boolean anew = travels && !folder;
        String letters = letter('c', anew && (link || entry.digest().length > 0))
                + letter('s', anew && entry.hasContent() && existing.size() != entry.size())
                + letter('t', !sameTime)
                + letter(
                        'p',
                        !link
                                && (existing.metadata().mode() & 0777)
                                        != (entry.attributes().mode() & 0777))
                + ".....";
        if (anew) return action + letters;
        return letters.equals(SAME) ? null : "." + action.charAt(1) + letters;
    }

    private static String letter(char letter, boolean differs) {
        return differs ? String.valueOf(letter) : ".";
    }
}
