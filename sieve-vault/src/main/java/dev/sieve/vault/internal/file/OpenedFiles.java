package dev.sieve.vault.internal.file;

import dev.sieve.internal.store.RangeReader;
import dev.sieve.vault.internal.age.Identity;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The keys of the files that were opened last. A player opens a file again for every seek, and this spares it the
 * header, a key agreement and the last chunk. Any thread may use it.
 */
public final class OpenedFiles implements AutoCloseable {
    private static final int MAX_FILES = 256;

    /** The size is part of it, since the last chunk vouched for just that size. */
    private record Id(String name, Object version, long size) {}

    private record Opened(PayloadKey key, long start) {}

    private final List<Identity> identities;

    /** In the order of use. Guarded by this. */
    private final Map<Id, Opened> recent = new LinkedHashMap<>(16, 0.75f, true);

    public OpenedFiles(List<? extends Identity> identities) {
        this.identities = List.copyOf(identities);
    }

    /** As {@link PlainView#open}. If a file changes and its version does not, it fails under the old key. */
    public PlainView open(String name, Object version, RangeReader encrypted) throws IOException {
        Id id = new Id(name, version, encrypted.size());
        synchronized (this) {
            Opened known = recent.get(id);
            if (known != null) return new PlainView(encrypted, known.key().copy(), known.start());
        }
        Envelope envelope = Envelope.read(encrypted);
        PlainView view = PlainView.open(encrypted, envelope, identities);
        remember(id, new Opened(view.key().copy(), envelope.length()));
        return view;
    }

    private synchronized void remember(Id id, Opened opened) {
        Opened dropped = recent.put(id, opened);
        if (recent.size() > MAX_FILES)
            dropped = recent.remove(recent.keySet().iterator().next());
        if (dropped != null) dropped.key().close();
    }

    @Override
    public synchronized void close() {
        recent.values().forEach(opened -> opened.key().close());
        recent.clear();
    }
}
