package dev.sieve.internal.transfer;

import java.io.IOException;

/** A source is left out for a reason that is nobody's fault. */
final class PassedOverException extends IOException {
    PassedOverException(String reason) {
        super(reason);
    }
}
