package dev.sieve.internal.transfer;

import java.util.concurrent.atomic.AtomicInteger;

/** How many more of something a request may hold. Unlike a semaphore, it can never make a worker wait. */
final class Allowance {
    private final AtomicInteger left;

    Allowance(int most) {
        left = new AtomicInteger(most);
    }

    int left() {
        return left.get();
    }

    boolean tryTake() {
        return left.getAndUpdate(before -> Math.max(0, before - 1)) > 0;
    }

    void giveBack(int count) {
        left.addAndGet(count);
    }
}
