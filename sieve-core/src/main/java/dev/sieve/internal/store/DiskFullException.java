package dev.sieve.internal.store;

import java.io.IOException;

/** A backend has no room for a file, or the quota is used up. */
public final class DiskFullException extends IOException {
    public DiskFullException(String reason) {
        super(reason);
    }
}
