package dev.sieve.internal.store;

import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A file descriptor that is closed by its last user, so that no call can reach another file through a reused number. */
final class Descriptor implements AutoCloseable {
    final int number;
    private final AtomicInteger users = new AtomicInteger(1);

    Descriptor(int number) {
        this.number = number;
    }

    /** Returns null with the error number set if the name cannot be opened. A link is not followed. */
    static @Nullable Descriptor tryOpen(int folder, String name, int flags, int mode) {
        int number = Linux.openat(folder, Linux.string(name), flags | Linux.O_NOFOLLOW | Linux.O_CLOEXEC, mode);
        return number < 0 ? null : new Descriptor(number);
    }

    static Descriptor open(int folder, String name, int flags) throws IOException {
        Descriptor descriptor = tryOpen(folder, name, flags, 0);
        if (descriptor == null) throw Linux.failure(name);
        return descriptor;
    }

    Descriptor retain() throws ClosedChannelException {
        while (true) {
            int count = users.get();
            if (count == 0) throw new ClosedChannelException();
            if (users.compareAndSet(count, count + 1)) return this;
        }
    }

    /** Returns a path that leads to this very file, whatever has become of its name. */
    String path() {
        return "/proc/self/fd/" + number;
    }

    /** A failure to close is not reported, because whatever was written is synced before it counts. */
    @Override
    public void close() {
        if (users.decrementAndGet() == 0) Linux.close(number);
    }
}
