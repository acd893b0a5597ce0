package dev.sieve.server;

import dev.sieve.internal.os.Workers;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Says whether a server's store answers. Strangers may ask, so there is one look at a time, and one a second at most. */
final class StoreHealth {
    private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long PATIENCE_SECONDS = 3;

    private final SieveServer server;

    // Guarded by this.
    private CompletableFuture<String> look = CompletableFuture.completedFuture("");
    private long lookedNanos = System.nanoTime() - FRESH_NANOS;

    StoreHealth(SieveServer server) {
        this.server = server;
    }

    /** Returns what is wrong, without any name, or an empty string. */
    String trouble() {
        return latest().copy()
                .completeOnTimeout("the store does not answer", PATIENCE_SECONDS, TimeUnit.SECONDS)
                .join();
    }

    private synchronized CompletableFuture<String> latest() {
        if (look.isDone() && System.nanoTime() - lookedNanos >= FRESH_NANOS) {
            lookedNanos = System.nanoTime();
            look = CompletableFuture.supplyAsync(this::lookNow, task -> Workers.once("sieve-health", task));
        }
        return look;
    }

    private String lookNow() {
        try {
            server.store().stat("healthz");
            return "";
        } catch (IOException e) {
            return "the store cannot be used";
        }
    }
}
