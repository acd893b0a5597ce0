package dev.sieve.internal.folder;

import java.io.IOException;

/** A peer's name would lead out of the folder. */
public final class ForbiddenNameException extends IOException {
    ForbiddenNameException(String reason) {
        super(reason);
    }
}
