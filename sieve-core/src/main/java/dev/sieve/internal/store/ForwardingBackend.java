package dev.sieve.internal.store;

import dev.sieve.OnExists;
import dev.sieve.internal.meta.Aspect;
import dev.sieve.internal.meta.Preservation;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Passes every call on to another backend, which closes with this one. A subclass overrides what it changes. */
public abstract class ForwardingBackend implements Backend {
    /** An upload that only feeds one of the inner backend's, which is then the one to commit. */
    public interface Feeding {
        Upload fed();
    }

    protected final Backend store;

    protected ForwardingBackend(Backend store) {
        this.store = store;
    }

    /** Returns the same wrapping around a view of the inner backend, or around a place that it has resolved. */
    protected abstract Backend around(Backend inner, Cancellation cancellation);

    /** Returns the inner backend's name for a regular file. */
    protected String locate(String name) throws IOException {
        return name;
    }

    private String locate(String name, FileInfo found) throws IOException {
        return found.isFile() ? locate(name) : name;
    }

    @Override
    public boolean can(Capability capability) {
        return store.can(capability);
    }

    @Override
    public Backend within(String folder, Cancellation cancellation) {
        return around(store.within(folder, cancellation), cancellation);
    }

    @Override
    public @Nullable FileInfo stat(String name) throws IOException {
        return store.stat(name);
    }

    @Override
    public Listing list(String folder) throws IOException {
        return store.list(folder);
    }

    @Override
    public OpenFile open(String name) throws IOException {
        return store.open(locate(name));
    }

    @Override
    public void makeFolder(String name) throws IOException {
        store.makeFolder(name);
    }

    @Override
    public Upload create(String name, FileInfo wanted) throws IOException {
        return store.create(name, wanted);
    }

    @Override
    public Upload adopt(String name, FileInfo found, FileInfo.Metadata metadata) throws IOException {
        return store.adopt(locate(name, found), found, metadata);
    }

    @Override
    public List<Committed> commit(List<Upload> uploads, OnExists onExists) throws IOException {
        return store.commit(
                uploads.stream()
                        .map(upload -> upload instanceof Feeding outer ? outer.fed() : upload)
                        .toList(),
                onExists);
    }

    @Override
    public void remove(String name, FileInfo expected) throws IOException {
        store.remove(locate(name, expected), expected);
    }

    @Override
    public void retire(String name) throws IOException {
        FileInfo found = stat(name);
        store.retire(found == null ? name : locate(name, found));
    }

    @Override
    public boolean isMarker(String name) {
        return store.isMarker(name);
    }

    @Override
    public @Nullable String lacks(Aspect aspect, String folder) throws IOException {
        return store.lacks(aspect, folder);
    }

    @Override
    public FileInfo describe(String name, FileInfo found, Preservation wanted) throws IOException {
        return found.with(store.describe(locate(name, found), found, wanted).metadata());
    }

    @Override
    public boolean holds(String name, FileInfo found, FileInfo.Metadata metadata) throws IOException {
        return store.holds(locate(name, found), found, metadata);
    }

    @Override
    public Upload link(String name, Place existing, FileInfo found) throws IOException {
        return store.link(locate(name, found), inner(existing, found), found);
    }

    @Override
    public Upload copy(String name, Place existing, FileInfo found, FileInfo.Metadata metadata) throws IOException {
        return store.copy(locate(name, found), inner(existing, found), found, metadata);
    }

    private static Place inner(Place place, FileInfo found) throws IOException {
        ForwardingBackend outer = (ForwardingBackend) place.backend();
        return new Place(outer.store, outer.locate(place.name(), found));
    }

    @Override
    public Place resolve(String folder, String path) throws IOException {
        Place inner = store.resolve(folder, path);
        return new Place(inner.backend() == store ? this : around(inner.backend(), Cancellation.NEVER), inner.name());
    }

    @Override
    public void sweep(String folder, int depth, Duration keepPartial) {
        store.sweep(folder, depth, keepPartial);
    }

    @Override
    public boolean createProbe(String name) throws IOException {
        return store.createProbe(name);
    }

    @Override
    public void sweepProbes(String folder) {
        store.sweepProbes(folder);
    }

    @Override
    public boolean leadsToFolder(String link) {
        return store.leadsToFolder(link);
    }

    @Override
    public @Nullable Path localPath(String name) {
        return store.localPath(name);
    }

    @Override
    public void close() {
        store.close();
    }
}
