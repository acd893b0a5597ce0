package dev.sieve.internal.store;

import java.io.IOException;

/** An upload refuses the bytes that it was given, as when they do not decrypt. The store itself is sound. */
public final class UnusableContentException extends IOException {
    public UnusableContentException(IOException cause) {
        super(cause.getMessage(), cause);
    }
}
