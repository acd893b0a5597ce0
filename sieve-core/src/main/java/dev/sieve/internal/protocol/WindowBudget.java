package dev.sieve.internal.protocol;

import java.util.concurrent.atomic.AtomicLong;

/**
 * The memory that a process lets all its peers fill beyond each one's smallest window, shared evenly, and that which
 * may wait for slow ones to take it.
 */
public final class WindowBudget {
    private static final long MAX_SPARE_BYTES = 256 << 20;

    private final long spareBytes;
    private long lentBytes;
    private int windows;
    private final AtomicLong unsentBytes = new AtomicLong();

    public WindowBudget(long spareBytes) {
        this.spareBytes = spareBytes;
    }

    /** Direct memory is limited like the heap unless set otherwise, and pooling wastes some of it. */
    public static WindowBudget forThisProcess() {
        return new WindowBudget(Math.min(MAX_SPARE_BYTES, Runtime.getRuntime().maxMemory() / 4));
    }

    /** Opens a window and returns its size. */
    synchronized int open(int wantedBytes) {
        windows++;
        return resize(Protocol.MIN_WINDOW_BYTES, 0, wantedBytes);
    }

    /** Returns a window's new size. It can shrink only by credit that has not gone back to the peer. */
    synchronized int resize(int size, int withheldBytes, int wantedBytes) {
        long fair = Math.min(wantedBytes, Protocol.MIN_WINDOW_BYTES + spareBytes / windows);
        int change = (int) Math.max(-withheldBytes, Math.min(fair - size, spareBytes - lentBytes));
        lentBytes += change;
        return size + change;
    }

    void addUnsent(int bytes) {
        unsentBytes.addAndGet(bytes);
    }

    boolean hasRoomForUnsent() {
        return unsentBytes.get() < spareBytes / 2;
    }

    synchronized void close(int size) {
        windows--;
        lentBytes -= size - Protocol.MIN_WINDOW_BYTES;
    }
}
