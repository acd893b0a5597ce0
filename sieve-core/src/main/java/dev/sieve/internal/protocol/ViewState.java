package dev.sieve.internal.protocol;

import dev.sieve.SieveException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** What inspection keeps from one request of a session to the next. Both ends count alike, whichever of them sends. */
public final class ViewState {
    private final AtomicReference<@Nullable Declaration> declaration = new AtomicReference<>();
    private final AtomicLong documents = new AtomicLong();
    private final AtomicLong blocks = new AtomicLong();

    void onDeclaration(Declaration declared) throws SieveException {
        if (!declaration.compareAndSet(null, declared)) throw Faults.violation("a second declaration");
    }

    /** Returns what the client has declared, at the server. */
    public @Nullable Declaration declaration() {
        return declaration.get();
    }

    /** Numbers documents from 1. */
    public long nextDocument() {
        return documents.incrementAndGet();
    }

    /** Numbers the blocks that show anything, from 0. The others are not counted, as that would measure a secret. */
    public long nextBlock() {
        return blocks.getAndIncrement();
    }
}
