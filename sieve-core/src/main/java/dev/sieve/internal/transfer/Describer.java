package dev.sieve.internal.transfer;

import dev.sieve.SieveException;
import dev.sieve.internal.meta.Aspect;
import dev.sieve.internal.meta.Extras;
import dev.sieve.internal.meta.Preservation;
import dev.sieve.internal.protocol.Attributes;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.FirstNames;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.text.Causes;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Adds to a sender's entries the extras and hard links that the request keeps. One thread at a time uses it. */
final class Describer implements AutoCloseable {
    /** Folders stay under way until their content has arrived, and must leave room for it within the limits. */
    private static final int MAX_WEIGHT_OF_PATH = 4 * Extras.MAX_WEIGHT;

    /** A folder, with the weight of its own extras and of those above it. */
    private record Level(String folder, int weight) {}

    private final Preservation preserve;
    private final @Nullable FirstNames firstNames;
    private final Deque<Level> path = new ArrayDeque<>();

    /** Returns null for a source that has no such metadata, unless the request requires some. */
    static @Nullable Describer of(Backend source, Preservation preserve) throws SieveException {
        if (source.can(Backend.Capability.METADATA)) return new Describer(preserve);
        if (preserve.required().isEmpty()) return null;
        throw Preserver.refusal(
                "the source is a kind of store that keeps no such metadata", Aspect.flagsOf(preserve.required()));
    }

    private Describer(Preservation preserve) {
        this.preserve = preserve;
        firstNames = preserve.has(Aspect.HARD_LINKS) ? new FirstNames() : null;
    }

    Entry complete(SourceItem item, Entry entry) throws IOException {
        FileInfo.Metadata metadata;
        try {
            metadata = item.backend.describe(item.path, item.found, preserve).metadata();
        } catch (IOException e) {
            throw item.origin.explain(item.path, e);
        }
        Extras extras = metadata.extras();
        if (extras.weight() > Extras.MAX_WEIGHT) throw Extras.tooLarge();
        if (item.found.isSpecial() && extras.special() == null) throw new PassedOverException(Source.SPECIAL);
        if (item.found.isFolder()) enter(entry.name(), extras.weight());
        item.pin(metadata.mode());
        return entry.with(new Attributes(metadata.mode(), entry.attributes().modified()), extras, firstName(item));
    }

    private void enter(String name, int weight) throws IOException {
        while (!path.isEmpty() && !Names.isBelow(path.element().folder(), name)) path.pop();
        int sum = weight + (path.isEmpty() ? 0 : path.element().weight());
        if (sum > MAX_WEIGHT_OF_PATH)
            throw new IOException(
                    "its attributes and those of the folders above it are over 512 KiB; send it on its own");
        path.push(new Level(name, sum));
    }

    private String firstName(SourceItem item) throws SieveException {
        // With --remove-source-files a file's earlier names may be gone, so one with a single name is looked up too.
        if (firstNames == null || item.found.isFolder() || (preserve.copyLinks() && !item.found.isShared())) return "";
        try {
            return firstNames.of(item.entry().name(), item.found);
        } catch (IOException e) {
            throw new SieveException(
                    SieveException.Kind.STORAGE,
                    "the sender cannot remember the hard links: " + Causes.of(e),
                    "make room in its temporary folder, or leave out -H",
                    e);
        }
    }

    @Override
    public void close() {
        if (firstNames != null) firstNames.close();
    }
}
