package dev.sieve.internal.mark;

import java.io.IOException;

/** A file changed while it was read, so what was read may be a mixture. Reading it afresh may succeed. */
public final class DocumentChangedException extends IOException {
    public DocumentChangedException() {
        super("it changed while it was read; send it again when it is at rest");
    }
}
