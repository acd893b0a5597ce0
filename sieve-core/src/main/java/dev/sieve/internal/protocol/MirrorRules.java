package dev.sieve.internal.protocol;

import dev.sieve.SieveException;
import dev.sieve.internal.meta.Preservation;
import java.util.List;

/**
 * What a client asks of the receiver, beyond storing what differs.
 *
 * @param spared exclude patterns, whose names are not deleted
 * @param suffix what the sender adds to the names of files, as when it encrypts them; patterns and gaps are without it
 * @param update whether a file stays if it is newer than the one that is offered
 * @param modifyWindowSeconds by how much two times may differ and still count as the same
 * @param itemize whether the client hears what changes about each entry
 */
public record MirrorRules(
        Deletion deletion,
        List<String> spared,
        String suffix,
        long maxDeletions,
        boolean update,
        int modifyWindowSeconds,
        boolean itemize,
        Preservation preserve) {
    public static final long UNLIMITED = Long.MAX_VALUE;
    public static final MirrorRules NONE = removing(Deletion.NONE, List.of());

    public MirrorRules(
            Deletion deletion,
            List<String> spared,
            String suffix,
            long maxDeletions,
            boolean update,
            int modifyWindowSeconds,
            boolean itemize) {
        this(deletion, spared, suffix, maxDeletions, update, modifyWindowSeconds, itemize, Preservation.NONE);
    }

    /** What the receiver deletes once the sender is done. */
    public enum Deletion {
        NONE,
        /** What was not offered, in the folders that were. */
        IN_FOLDERS,
        /** The same, and also in the request's own folder, because a source stands for a folder's contents. */
        EVERYWHERE,
        /** The request's path, unless it is a folder that holds something. */
        PATH,
        /** The request's path with all that is in it. */
        TREE
    }

    private static final List<Deletion> DELETIONS =
            List.of(Deletion.NONE, Deletion.IN_FOLDERS, Deletion.EVERYWHERE, Deletion.PATH, Deletion.TREE);

    public static MirrorRules removing(Deletion deletion, List<String> spared) {
        return new MirrorRules(deletion, spared, "", UNLIMITED, false, 0, false, Preservation.NONE);
    }

    /** Returns these rules for sources among which one stands for a folder's contents. */
    public MirrorRules forContents() {
        return deletion == Deletion.IN_FOLDERS
                ? new MirrorRules(
                        Deletion.EVERYWHERE,
                        spared,
                        suffix,
                        maxDeletions,
                        update,
                        modifyWindowSeconds,
                        itemize,
                        preserve)
                : this;
    }

    public MirrorRules withSuffix(String added) {
        return new MirrorRules(deletion, spared, added, maxDeletions, update, modifyWindowSeconds, itemize, preserve);
    }

    public boolean deletes() {
        return deletion != Deletion.NONE;
    }

    /** Says whether a receiver of the first release would do all that these rules ask. */
    public boolean isPlain() {
        return !deletes() && !update && modifyWindowSeconds == 0 && !itemize;
    }

    static MirrorRules read(WireReader in) throws SieveException {
        if (!in.has(Feature.MIRROR)) return NONE;
        return new MirrorRules(
                in.choice("deletion", DELETIONS),
                in.list("spared patterns", Request.Get.MAX_NAMES, each -> each.name("pattern")),
                in.name("suffix"),
                in.number("most deletions", UNLIMITED),
                in.flag("update"),
                in.count("modify window", Integer.MAX_VALUE),
                in.flag("itemize"),
                PreservationField.read(in));
    }

    void write(WireWriter out) {
        if (!out.has(Feature.MIRROR)) return;
        out.choice(deletion, DELETIONS).number(spared.size());
        for (String pattern : spared) out.name(pattern);
        out.name(suffix)
                .number(maxDeletions)
                .flag(update)
                .number(modifyWindowSeconds)
                .flag(itemize);
        PreservationField.write(preserve, out);
    }
}
