package dev.sieve.simulation;

import dev.sieve.internal.os.Buffers;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;

/** Counts the buffers that each process holds, and holds it to its bound. */
final class Memory {
    /** The window, and the few blocks that the stages of a sender or a receiver hold. */
    static final long BYTES_PER_SESSION = 12 << 20;

    private record Held(ByteBuf buffer, int bytes, SimulatedProcess holder) {}

    private final World world;
    private final List<Held> held = new ArrayList<>();

    Memory(World world) {
        this.world = world;
    }

    ByteBuf allocate(int bytes) {
        if (bytes == 0) return Buffers.direct(0);
        // This comes first, because the pool may hand out a released buffer again.
        held.removeIf(each -> each.buffer.refCnt() == 0);
        SimulatedProcess process = world.process();
        held.add(new Held(Buffers.direct(bytes), bytes, process));
        long total = 0;
        for (Held each : held) total += each.holder == process ? each.bytes : 0;
        if (process.isAlive() && total > BYTES_PER_SESSION * Math.max(1, process.sessions))
            world.fail(process.name + " holds " + total + " bytes in buffers, which is over its bound");
        return held.get(held.size() - 1).buffer;
    }

    void checkAllReleased() {
        for (Held each : held) {
            if (each.buffer.refCnt() == 0) continue;
            world.fail(each.holder.name + " never released a buffer of " + each.bytes + " bytes");
            each.buffer.release(each.buffer.refCnt());
        }
    }
}
