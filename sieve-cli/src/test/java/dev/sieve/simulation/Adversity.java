package dev.sieve.simulation;

import dev.sieve.internal.store.SimulatedDisk;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;

/** Decides when each fault strikes. A run has only some kinds, at rates of its own, so that none drowns out the rest. */
public final class Adversity {
    enum Kind {
        KILL,
        POWER_CUT,
        DISK_ERROR,
        DISK_FULL,
        CUT,
        STALL,
        ALTER,
        SWALLOW,
        SLOW_WORKER,
        WRITER
    }

    private static final long MILLISECOND = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);
    private static final long LONGEST_NANOS = 12 * SECOND;
    private static final int MOST_OF_A_KIND = 4;
    private static final int MOST_WRITES = 25;

    /** A crash matters most around these calls, so they draw more faults. */
    private static final Set<String> DECISIVE = Set.of("rename", "sync", "syncfs", "link", "remove");

    private final World world;
    private final SplittableRandom random;
    private final Map<Kind, Integer> oneIn = new EnumMap<>(Kind.class);
    private final Map<Kind, Integer> left = new EnumMap<>(Kind.class);
    /** Without a rest after each fault, all would strike in the first moments. */
    private final Map<Kind, Long> restingUntilNanos = new EnumMap<>(Kind.class);

    private final long latencyNanos;
    private final long workNanos;
    private final long syncNanos;
    private long endNanos;
    private boolean stopped;

    /** Some runs spare the first transfer, so that the faults meet a destination that has old copies. */
    private boolean waiting;

    Adversity(World world) {
        this.world = world;
        random = world.random();
        for (Kind kind : Kind.values()) {
            boolean enabled = random.nextInt(10) < (kind == Kind.WRITER ? 8 : 4);
            oneIn.put(
                    kind, kind == Kind.WRITER ? Workload.pick(random, 3, 10, 30) : Workload.pick(random, 10, 40, 160));
            // A long file is there to be broken off halfway, and not before it has begun.
            if (kind == Kind.KILL && world.workload.sizes == Workload.Sizes.RESUMABLE) {
                enabled = true;
                oneIn.put(kind, 160);
            }
            left.put(kind, !enabled ? 0 : kind == Kind.WRITER ? MOST_WRITES : MOST_OF_A_KIND);
        }
        waiting = world.workload.command != Workload.Command.WATCH
                && world.workload.sizes != Workload.Sizes.HUGE
                && random.nextInt(3) == 0;
        latencyNanos = Workload.pick(random, MILLISECOND / 10, 2 * MILLISECOND, 40 * MILLISECOND);
        syncNanos = Workload.pick(random, 0L, MILLISECOND, 5 * MILLISECOND);
        workNanos = Workload.pick(random, 1L, MILLISECOND, 20 * MILLISECOND);
    }

    /** Says whether a fault strikes now. A larger {@code rarity} makes that less likely, and 0 makes it certain. */
    private boolean strikes(Kind kind, int rarity) {
        if (stopped || waiting || left.get(kind) == 0 || (rarity > 0 && random.nextInt(oneIn.get(kind) * rarity) > 0))
            return false;
        if (rarity > 0 && world.nanoTime() < restingUntilNanos.getOrDefault(kind, 0L)) return false;
        long rest = Workload.pick(random, 1L, 100 * MILLISECOND, kind == Kind.WRITER ? SECOND / 2 : 3 * SECOND);
        if (rarity > 0) restingUntilNanos.put(kind, world.nanoTime() + random.nextLong(rest));
        left.merge(kind, -1, Integer::sum);
        world.met.add(kind.name());
        world.trace("fault", kind.name(), "");
        return true;
    }

    /** Returns how long a fault lasts, and notes when it will be over. */
    long lasting() {
        long nanos = random.nextLong(Workload.pick(random, 100 * MILLISECOND, 2 * SECOND, LONGEST_NANOS));
        endNanos = Math.max(endNanos, world.nanoTime() + nanos);
        return nanos;
    }

    /** Hears that a transfer has ended, and says whether it was spared. */
    boolean onTransferEnded() {
        boolean spared = waiting;
        waiting = false;
        return spared;
    }

    boolean isFrequent(Kind kind) {
        return left.get(kind) > 0 && oneIn.get(kind) <= 10;
    }

    void stop() {
        stopped = true;
    }

    boolean areOver() {
        return stopped && world.nanoTime() > endNanos;
    }

    public long latencyNanos() {
        return latencyNanos + random.nextLong(latencyNanos);
    }

    long workerDelayNanos() {
        return strikes(Kind.SLOW_WORKER, 2) ? lasting() : random.nextLong(workNanos);
    }

    void afterStep(SimulatedProcess process) {
        crash(process, 20);
    }

    private void crash(SimulatedProcess process, int rarity) {
        if (strikes(Kind.KILL, rarity)) world.kill(process, false);
        else if (strikes(Kind.POWER_CUT, rarity)) world.kill(process, true);
    }

    void beforeCall(SimulatedProcess process, SimulatedDisk disk, String call, String path) throws IOException {
        // Only where a sync is slow does the product give it to another thread.
        if (call.startsWith("sync")) world.skip(syncNanos);
        int rarity = DECISIVE.contains(call) ? 1 : 5;
        boolean resumable = call.equals("write") && path.endsWith(".part");
        crash(process, resumable && random.nextInt(6) == 0 ? 0 : rarity);
        if (!process.isAlive()) return;
        // No system call removes a file only if it is unchanged, so no writer comes between the last look and that.
        if (!call.equals("remove") && world.isSource(disk))
            write(disk, path, call.equals("read on") && random.nextInt(8) == 0 ? 0 : call.startsWith("read") ? 1 : 2);
        if (call.equals("write") && strikes(Kind.DISK_FULL, 1)) {
            disk.setFreeBytes(random.nextInt(20_000));
            world.after(lasting(), () -> disk.setFreeBytes(Long.MAX_VALUE));
        }
        if (strikes(Kind.DISK_ERROR, DECISIVE.contains(call) || call.equals("list") ? 1 : 3)) {
            world.onDiskError(disk);
            throw new IOException("input/output error");
        }
    }

    void write(SimulatedDisk disk, String inUse, int rarity) {
        if (strikes(Kind.WRITER, rarity)) world.changeSource(disk, inUse);
    }

    void onDelivery(Socket from) {
        if (strikes(Kind.CUT, 2)) from.cut();
        else if (strikes(Kind.STALL, 2)) from.stall(lasting());
    }

    /** May alter what is written on a plain channel. Returns false if it is swallowed. */
    boolean passes(ByteBuf plain) {
        // Most of what is written is short, and has no content.
        if (strikes(Kind.ALTER, plain.readableBytes() > 100 && random.nextInt(8) == 0 ? 0 : 1)) {
            int at = plain.readerIndex() + random.nextInt(plain.readableBytes());
            plain.setByte(at, plain.getByte(at) ^ (1 << random.nextInt(8)));
        }
        return !strikes(Kind.SWALLOW, 1);
    }
}
