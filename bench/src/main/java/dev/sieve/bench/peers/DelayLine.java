package dev.sieve.bench.peers;

import com.sun.jna.Memory;
import dev.sieve.bench.TokenBucket;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** One direction of a link. Its queue holds half a round trip of traffic, and what does not fit is dropped. */
final class DelayLine {
    private static final long MIN_QUEUE_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    /** Waking for every packet would take a core from the programs that are measured. */
    private static final long MIN_SLEEP_NANOS = 250_000;

    private record Packet(Memory buffer, int length, long dueNanos) {}

    private final BlockingQueue<Packet> travelling = new LinkedBlockingQueue<>();
    /** Packets stay off the heap, where collecting them would pause the link. */
    private final Queue<Memory> spare = new ConcurrentLinkedQueue<>();

    private final Thread reader;
    private final Thread writer;

    DelayLine(Tun from, Tun to, LinkShape shape, int mtu) {
        reader = new Thread(() -> admit(from, shape, mtu), "link-in");
        writer = new Thread(() -> deliver(to), "link-out");
        reader.setDaemon(true);
        writer.setDaemon(true);
        reader.start();
        writer.start();
    }

    private void admit(Tun from, LinkShape shape, int mtu) {
        long delayNanos = TimeUnit.MILLISECONDS.toNanos(shape.roundTripMillis()) / 2;
        long queueNanos = Math.max(delayNanos, MIN_QUEUE_NANOS);
        TokenBucket rate = new TokenBucket(shape.megabits(), System.nanoTime());
        SplittableRandom random = new SplittableRandom(1);
        long busyUntil = System.nanoTime();
        Memory buffer = new Memory(mtu);
        for (int length = from.read(buffer, mtu); length >= 0; length = from.read(buffer, mtu)) {
            long now = System.nanoTime();
            if (busyUntil - now > queueNanos || random.nextDouble(100) < shape.lossPercent()) continue;
            busyUntil = rate.reserve(length, now);
            travelling.add(new Packet(buffer, length, Math.max(busyUntil, now) + delayNanos));
            Memory next = spare.poll();
            buffer = next == null ? new Memory(mtu) : next;
        }
    }

    private void deliver(Tun to) {
        try {
            while (true) {
                Packet packet = travelling.take();
                for (long early; (early = packet.dueNanos() - System.nanoTime()) > 0; ) {
                    LockSupport.parkNanos(Math.max(early, MIN_SLEEP_NANOS));
                    if (Thread.interrupted()) return;
                }
                to.write(packet.buffer(), packet.length());
                spare.add(packet.buffer());
            }
        } catch (InterruptedException stopped) {
            // The link is being taken down.
        }
    }

    /** Waits until neither device is in use any more. The one that it reads must have been deleted. */
    void stop() throws InterruptedException {
        writer.interrupt();
        writer.join();
        reader.join();
    }
}
