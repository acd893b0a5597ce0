package dev.sieve.internal.store;

import dev.sieve.internal.os.Platform;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;

/** The folder in which a disk backend starts, and the choice between descriptors and paths below it. */
class DiskRoot {
    /** From about here on, the quicker calls make up for the time that it takes to load them. */
    private static final int MANY_ENTRIES = 2000;

    final Path path;
    private final AtomicLong entries = new AtomicLong();
    private volatile boolean descriptors;
    private volatile boolean ownersAllowed;

    DiskRoot(Path path) {
        this.path = path;
    }

    /** Uses descriptors from now on, where the system has them. Loading the bindings takes tens of milliseconds. */
    void preferDescriptors() {
        if (!descriptors) descriptors = Platform.bindingsAllowed() && Linux.AVAILABLE;
    }

    final void noteEntries(int count) {
        if (!descriptors && entries.addAndGet(count) > MANY_ENTRIES) preferDescriptors();
    }

    final boolean usesDescriptors() {
        return descriptors;
    }

    /** Says whether strangers may use it, so that it keeps a {@link StoredRecord} and no path may lead out of it. */
    boolean isServed() {
        return false;
    }

    boolean appliesOwners() {
        return ownersAllowed || !isServed();
    }

    final void allowOwners() {
        ownersAllowed = true;
    }

    /** Throws if the folder can no longer be trusted to keep what was stored in it. */
    void check() throws IOException {}

    boolean isMarker(String name) {
        return false;
    }

    Directory open() throws IOException {
        return descriptors ? LinuxDirectory.open(path) : PortableDirectory.open(path);
    }
}
