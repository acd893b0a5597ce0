package dev.sieve.internal.transfer;

import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.ProbeNames;
import dev.sieve.internal.text.Causes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The probes that a sender has left in its source folders. A receiver that finds one in a destination folder knows that
 * the two are one, even through a second mount or from another machine, where device and inode tell nothing.
 */
final class Probes implements AutoCloseable {
    /** One probe in one folder. It serves the entries of one offer. */
    static final class Probe {
        final long id = ProbeNames.newId();
        private final Backend backend;
        private final String folder;
        private @Nullable IOException failure;
        private boolean withdrawn;
        private boolean mayGoWithout;

        /** How many of its entries the receiver has yet to answer. */
        final AtomicInteger unanswered = new AtomicInteger();

        private Probe(Backend backend, String folder) {
            this.backend = backend;
            this.folder = folder;
            try {
                mayGoWithout = !backend.createProbe(ProbeNames.in(folder, id));
                if (mayGoWithout) failure = new IOException("its disk is full; free a little space and run this again");
            } catch (IOException e) {
                failure = e;
            }
        }

        /**
         * Throws unless it was there for the receiver to find, which is the proof that a source may be removed. On a
         * full local disk it is enough that a new file was {@code stored}: in the source's place, that would have
         * changed the source's inode. A file that the receiver had already might be the source itself.
         */
        synchronized void checkStood(boolean stored) throws IOException {
            if (failure == null && !withdrawn) find();
            if (failure != null && !(stored && mayGoWithout))
                throw new IOException("its folder cannot be checked against the destination: " + Causes.of(failure));
        }

        private @Nullable FileInfo find() throws IOException {
            FileInfo info = backend.stat(ProbeNames.in(folder, id));
            if (info == null) failure = new IOException("another program removed the probe file");
            return info;
        }

        private synchronized void withdraw() {
            try {
                FileInfo info = failure == null ? find() : null;
                if (info != null) backend.remove(ProbeNames.in(folder, id), info);
            } catch (IOException e) {
                failure = e;
            }
            withdrawn = true;
        }
    }

    private record Place(Backend backend, String folder) {}

    private final List<Probe> standing = new ArrayList<>();
    private final Map<Place, Probe> ofThisOffer = new HashMap<>();
    private @Nullable Place swept;

    /** Withdraws the probes that have done their work. */
    void startOffer() {
        ofThisOffer.clear();
        for (Iterator<Probe> each = standing.iterator(); each.hasNext(); ) {
            Probe probe = each.next();
            if (probe.unanswered.get() > 0) continue;
            probe.withdraw();
            each.remove();
        }
    }

    /** Returns the probe for an item whose files are to be removed. A folder's lies at the top of its source. */
    @Nullable
    Probe forRemoval(SourceItem item) {
        if (item.found.kind() == FileInfo.Kind.STREAM) return null;
        if (item.found.isFolder()) {
            item.backend.sweepProbes(item.path);
            return put(new Place(item.backend, item.origin.path()));
        }
        Place place = new Place(item.backend, Names.parent(item.path));
        // The folder of a name at the top may not be an item itself.
        if (!item.entry().name().contains("/") && !place.equals(swept)) {
            swept = place;
            item.backend.sweepProbes(place.folder());
        }
        return put(place);
    }

    /**
     * Returns a probe in {@code a/b} for a folder named {@code a/b/a/b/a/b}, and null for any name that does not repeat
     * so. Such names come of a destination inside the source, which is copied into itself again and again.
     */
    @Nullable
    Probe aboveRepeating(SourceItem folder) {
        String name = folder.entry().name() + "/";
        int period = (name + name).indexOf(name, 1);
        if (name.length() < 3 * period) return null;
        return put(new Place(folder.backend, folder.path.substring(0, folder.path.length() - name.length() + period)));
    }

    private Probe put(Place place) {
        Probe probe = ofThisOffer.get(place);
        if (probe == null) {
            probe = new Probe(place.backend(), place.folder());
            ofThisOffer.put(place, probe);
            standing.add(probe);
        }
        probe.unanswered.incrementAndGet();
        return probe;
    }

    @Override
    public void close() {
        standing.forEach(Probe::withdraw);
        standing.clear();
    }
}
