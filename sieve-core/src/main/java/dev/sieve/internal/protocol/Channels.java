package dev.sieve.internal.protocol;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A session's channels: what waits in them, and which of them are worth using. Any thread may use it. */
final class Channels {
    /** A peer may grant any credit, so what waits in our own buffers has a limit of its own. */
    private static final int UNSENT_BYTES_PER_CHANNEL = 1 << 20;

    private static final int MAX_UNSENT_BYTES = 17 << 20;

    /** A channel that held the session up rests this many times as long, which bounds what it can cost. */
    private static final int REST_PER_HOLD_UP = 20;

    private static final int NONE = -1;

    private final WindowBudget budget;
    private final LongSupplier clock;
    private final Runnable onRoom;
    private final AtomicReferenceArray<Channel> byLane = new AtomicReferenceArray<>(Lane.COUNT);
    private final List<Channel> all = new CopyOnWriteArrayList<>();
    private final AtomicLong unsentBytes = new AtomicLong();

    // Guarded by this.
    private final Map<Integer, Long> restingUntilNanos = new HashMap<>();
    private int slowLane = NONE;
    private long slowSinceNanos;

    Channels(WindowBudget budget, LongSupplier clock, Runnable onRoom) {
        this.budget = budget;
        this.clock = clock;
        this.onRoom = onRoom;
    }

    void add(Channel channel) {
        byLane.set(channel.lane, channel);
        all.add(channel);
    }

    List<Channel> all() {
        return all;
    }

    @Nullable
    Channel find(int lane) {
        return byLane.get(lane);
    }

    Channel get(int lane) {
        return requireNonNull(byLane.get(lane));
    }

    boolean hasRoom() {
        long unsent = unsentBytes.get();
        // One channel's share is always there, so no session waits for another.
        if (unsent < UNSENT_BYTES_PER_CHANNEL) return true;
        // Several channels get one share more, or a slow one could hold them all.
        int shares = all.size() == 1 ? 1 : all.size() + 1;
        return unsent < Math.min(MAX_UNSENT_BYTES, shares * UNSENT_BYTES_PER_CHANNEL) && budget.hasRoomForUnsent();
    }

    void write(int lane, ByteBuf frame) {
        Channel channel = get(lane);
        int bytes = frame.readableBytes();
        countUnsent(channel, bytes);
        channel.write(frame, () -> {
            countUnsent(channel, -bytes);
            onRoom.run();
        });
    }

    private void countUnsent(Channel channel, int bytes) {
        channel.unsentBytes.addAndGet(bytes);
        unsentBytes.addAndGet(bytes);
        budget.addUnsent(bytes);
    }

    /** The peer's window is filling up behind a frame on this lane. */
    synchronized void onHeldUp(int lane) {
        slowLane = lane;
        slowSinceNanos = clock.getAsLong();
    }

    /** Credit has come, so nothing holds the peer up any more. */
    synchronized void onCredit() {
        if (slowLane == NONE) return;
        long now = clock.getAsLong();
        long until = now + REST_PER_HOLD_UP * (now - slowSinceNanos);
        restingUntilNanos.merge(slowLane, until, (earlier, later) -> later - earlier > 0 ? later : earlier);
        slowLane = NONE;
    }

    synchronized boolean isResting(int lane) {
        Long until = restingUntilNanos.get(lane);
        return lane == slowLane || (until != null && until - clock.getAsLong() > 0);
    }
}
