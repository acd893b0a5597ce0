package dev.sieve.internal.os;

import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The JDK uses the CPU's AES instructions only once the JIT has compiled their callers. Real content comes in calls so
 * large that this would take gigabytes, so tiny calls under a key that guards nothing are made beside them.
 */
public final class CipherWarming {
    /** How many tiny calls to make. */
    public static final int CALLS = 30_000;

    private static final long WORTH_IT_BYTES = 2 << 20;

    private final AtomicBoolean started = new AtomicBoolean();
    private final Runnable tinyCalls;

    public CipherWarming(Runnable tinyCalls) {
        this.tinyCalls = tinyCalls;
    }

    /** Takes how much one cipher has handled so far, and starts the calls, once, if that is enough to repay them. */
    public void after(long bytes) {
        if (bytes > WORTH_IT_BYTES && !started.getAndSet(true)) Workers.once("sieve-warm", tinyCalls);
    }
}
