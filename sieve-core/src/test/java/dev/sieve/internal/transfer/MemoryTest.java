package dev.sieve.internal.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.internal.mark.Chunk;
import dev.sieve.internal.mark.Document;
import dev.sieve.internal.mark.MarkedStream;
import dev.sieve.internal.mark.TagMarker;
import dev.sieve.internal.mark.TagPair;
import dev.sieve.internal.os.Buffers;
import dev.sieve.internal.protocol.Framing;
import dev.sieve.internal.protocol.Lane;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Outlet;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.protocol.Request;
import dev.sieve.internal.protocol.SessionSecret.Role;
import dev.sieve.internal.protocol.Signal;
import dev.sieve.internal.protocol.WindowBudget;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemoryTest {
    @Test
    void strippedChunksDoNotHoldOnToTheirWindows() throws IOException {
        Document tags = Document.of("<$S><$E>".repeat(1 << 20).getBytes(UTF_8));
        PooledByteBufAllocator pool = (PooledByteBufAllocator) Buffers.POOL;
        long before = pool.pinnedDirectMemory();
        List<Chunk> chunks = new ArrayList<>();

        try (MarkedStream stream =
                new TagMarker(TagPair.DEFAULT, false, true).open(tags, Protocol.MAX_BLOCK_BYTES, note -> {})) {
            for (Chunk chunk = stream.next(); chunk != null; chunk = stream.next()) chunks.add(chunk);
        }
        long held = pool.pinnedDirectMemory() - before;
        chunks.forEach(Chunk::release);

        assertThat(chunks).hasSize(8);
        assertThat(held).isLessThan(Protocol.MAX_BLOCK_BYTES);
    }

    @ParameterizedTest
    @CsvSource({"0, 1", "8, 4", "256, 8"})
    void whatWaitsForASlowPeerComesOutOfTheBudget(long spareMebibytes, int blocksQueued) throws Exception {
        Link link = new Link(Role.CLIENT, new WindowBudget(spareMebibytes << 20), Duration.ofMinutes(1));
        Outlet stalled = new Outlet() {
            @Override
            public void write(ByteBuf frame, Runnable done) {
                frame.release();
            }

            @Override
            public void close(boolean linger) {}
        };
        ByteBuf credit = Framing.encode(new Signal.Credit(1 << 30));
        link.attach(Lane.CONTROL, stalled, null).feed(credit);
        credit.release();
        for (int lane = 1; lane < 8; lane++) link.attach(lane, stalled, null);
        link.send(new Request.Put("", false, false));
        AtomicInteger queued = new AtomicInteger();
        Thread sender = new Thread(new FutureTask<Void>(() -> {
            for (int length = Protocol.MAX_BLOCK_BYTES; ; queued.incrementAndGet()) {
                link.send(
                        List.of(),
                        List.of(new Link.Load(1, length, Buffers.direct(length).writerIndex(length))),
                        false);
            }
        }));

        sender.start();
        while (sender.isAlive() && (queued.get() == 0 || sender.getState() != Thread.State.WAITING)) Thread.sleep(1);
        link.close(null);
        sender.join();

        assertThat(queued).hasValue(blocksQueued);
    }
}
