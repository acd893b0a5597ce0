package dev.sieve.internal.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.internal.mark.Chunk;
import dev.sieve.internal.mark.Document;
import dev.sieve.internal.mark.MarkedStream;
import dev.sieve.internal.mark.TagMarker;
import dev.sieve.internal.os.Buffers;
import dev.sieve.internal.protocol.Lane;
import dev.sieve.internal.protocol.LinkPair;
import dev.sieve.internal.protocol.Protocol;
import io.netty.buffer.PooledByteBufAllocator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
                new TagMarker(TagMarker.DEFAULT.tags(), false, true).open(tags, Protocol.MAX_BLOCK_BYTES, note -> {})) {
            for (Chunk chunk = stream.next(); chunk != null; chunk = stream.next()) chunks.add(chunk);
        }
        long held = pool.pinnedDirectMemory() - before;
        chunks.forEach(Chunk::release);

        assertThat(chunks).hasSize(8);
        assertThat(held).isLessThan(Protocol.MAX_BLOCK_BYTES);
    }

    @ParameterizedTest
    @CsvSource({"0, 1", "8, 4", "256, 9"})
    void whatWaitsForASlowPeerComesOutOfTheBudget(long spareMebibytes, int blocksQueued) throws Exception {
        try (LinkPair pair = new LinkPair(8, 0, spareMebibytes << 20)) {
            pair.grantUnseen(1 << 30);
            pair.toServer(Lane.CONTROL).loseEverything();
            pair.toServer(1).stall();
            while (pair.client.flush()) {
                pair.sendBlock(
                        List.of(),
                        Map.of(1, Buffers.direct(Protocol.MAX_BLOCK_BYTES).writerIndex(Protocol.MAX_BLOCK_BYTES)),
                        false);
            }

            assertThat(pair.toServer(1).stalledWrites()).isEqualTo(blocksQueued);
        }
    }
}
