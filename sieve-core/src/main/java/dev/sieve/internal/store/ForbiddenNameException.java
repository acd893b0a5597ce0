package dev.sieve.internal.store;

import java.io.IOException;

/** A peer's name would lead out of the folder. */
public final class ForbiddenNameException extends IOException {
    public ForbiddenNameException(String reason) {
        super(reason);
    }
}
