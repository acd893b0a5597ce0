package dev.sieve.internal.meta;

import java.util.List;
import java.util.Set;

/**
 * What a request keeps beside content, permissions and times, and how it treats links.
 *
 * @param wanted is kept where both ends can, as {@code -a} asks
 * @param required the part of that without which the request is refused
 * @param numericIds whether users and groups travel without their names
 * @param copyLinks whether a symbolic link stands for what it points to
 * @param linkDests the earlier snapshots whose unchanged files are shared, relative to the destination
 */
public record Preservation(
        Set<Aspect> wanted, Set<Aspect> required, boolean numericIds, boolean copyLinks, List<String> linkDests) {
    public static final int MAX_LINK_DESTS = 20;
    public static final int MAX_LINK_DEST_BYTES = 4095;

    public static final Preservation NONE = new Preservation(Set.of(), Set.of(), false, false, List.of());

    /** Returns a request that requires these aspects, and nothing else. */
    public static Preservation of(Set<Aspect> aspects) {
        return new Preservation(aspects, aspects, false, false, List.of());
    }

    public boolean has(Aspect aspect) {
        return wanted.contains(aspect);
    }

    /** Returns what the sender needs to know. The snapshots are the receiver's business. */
    public Preservation forSender() {
        return new Preservation(wanted, required, numericIds, copyLinks, List.of());
    }

    /** Returns the same request for an end that cannot keep other aspects than these. */
    public Preservation only(Set<Aspect> aspects) {
        return new Preservation(aspects, required, numericIds, copyLinks, linkDests);
    }
}
