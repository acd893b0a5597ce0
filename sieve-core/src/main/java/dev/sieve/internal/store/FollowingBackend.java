package dev.sieve.internal.store;

import dev.sieve.OnExists;
import dev.sieve.SieveException;
import dev.sieve.internal.meta.Preservation;
import dev.sieve.internal.text.Causes;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Shows a source with each symbolic link replaced by what it points to. It gets no further than {@link
 * Backend#resolve} allows, and the other backend closes with it.
 */
public final class FollowingBackend implements Backend {
    private static final int MAX_REMEMBERED_FOLDERS = 256;

    private final Backend source;
    private final Map<String, Place> folders = new ConcurrentHashMap<>();

    public FollowingBackend(Backend source) {
        this.source = source;
    }

    /** Returns where a name is, without following its last part. */
    private Place spot(String name) throws IOException {
        if (name.isEmpty()) return new Place(source, "");
        Place folder = folder(Names.parent(name));
        return new Place(folder.backend(), Names.join(folder.name(), Names.last(name)));
    }

    private Place folder(String name) throws IOException {
        Place place = folders.get(name);
        if (place != null) return place;
        place = target(name);
        if (folders.size() >= MAX_REMEMBERED_FOLDERS) folders.clear();
        folders.put(name, place);
        return place;
    }

    private Place target(String name) throws IOException {
        Place spot = spot(name);
        FileInfo found = name.isEmpty() ? null : statAt(spot);
        if (found == null || !found.isLink()) return spot;
        try {
            return spot.backend().resolve(Names.parent(spot.name()), Names.last(spot.name()));
        } catch (SieveException wholeBackend) {
            throw wholeBackend;
        } catch (IOException e) {
            String cause = e instanceof NoSuchFileException ? "it points to nothing" : Causes.of(e);
            throw new IOException(
                    "the link cannot be followed: " + cause + "; exclude it, or leave out --copy-links", e);
        }
    }

    private static @Nullable FileInfo statAt(Place place) throws IOException {
        return place.backend().stat(place.name());
    }

    @Override
    public boolean can(Capability capability) {
        return source.can(capability);
    }

    @Override
    public Backend within(String folder, Cancellation cancellation) {
        return new FollowingBackend(source.within(folder, cancellation));
    }

    @Override
    public @Nullable FileInfo stat(String name) throws IOException {
        FileInfo found = statAt(spot(name));
        return found != null && found.isLink() ? statAt(target(name)) : found;
    }

    @Override
    public Listing list(String name) throws IOException {
        Place place = folder(name);
        if (!place.equals(spot(name))) refuseLoop(name, place);
        Listing listing = place.backend().list(place.name());
        return new Listing() {
            @Override
            public @Nullable Child next() throws IOException {
                Child child = listing.next();
                if (child == null || child.info() == null || !child.info().isLink()) return child;
                try {
                    FileInfo found = stat(Names.join(name, child.name()));
                    return new Child(child.name(), found, found == null ? new NoSuchFileException(null) : null);
                } catch (SieveException wholeBackend) {
                    throw wholeBackend;
                } catch (IOException e) {
                    return new Child(child.name(), null, e);
                }
            }

            @Override
            public void close() {
                listing.close();
            }
        };
    }

    private void refuseLoop(String link, Place target) throws IOException {
        FileInfo found = statAt(target);
        for (String above = link; found != null && !above.isEmpty(); ) {
            above = Names.parent(above);
            FileInfo other = statAt(folder(above));
            if (other != null && other.isSameFile(found))
                throw new IOException(
                        "the link points to a folder that it is in; exclude it, or leave out --copy-links");
        }
    }

    @Override
    public OpenFile open(String name) throws IOException {
        Place place = target(name);
        return place.backend().open(place.name());
    }

    @Override
    public FileInfo describe(String name, FileInfo found, Preservation wanted) throws IOException {
        Place place = target(name);
        return place.backend().describe(place.name(), found, wanted);
    }

    /** As in rsync, it is the link that goes, and not the file that it points to. */
    @Override
    public void remove(String name, FileInfo expected) throws IOException {
        Place spot = spot(name);
        FileInfo found = statAt(spot);
        spot.backend().remove(spot.name(), found != null && found.isLink() ? found : expected);
    }

    @Override
    public boolean createProbe(String name) throws IOException {
        Place spot = spot(name);
        return spot.backend().createProbe(spot.name());
    }

    @Override
    public void sweepProbes(String folder) {
        source.sweepProbes(folder);
    }

    @Override
    public String storedName(String name) {
        return source.storedName(name);
    }

    @Override
    public @Nullable Path localPath(String name) {
        return source.localPath(name);
    }

    @Override
    public void makeFolder(String name) throws IOException {
        throw onlyRead();
    }

    @Override
    public Upload create(String name, FileInfo wanted) throws IOException {
        throw onlyRead();
    }

    @Override
    public Upload adopt(String name, FileInfo found, FileInfo.Metadata metadata) throws IOException {
        throw onlyRead();
    }

    @Override
    public List<Committed> commit(List<Upload> uploads, OnExists onExists) throws IOException {
        throw onlyRead();
    }

    private static IOException onlyRead() {
        return new IOException("nothing is stored through a link");
    }

    @Override
    public void close() {
        source.close();
    }
}
