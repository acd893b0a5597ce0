package dev.sieve.internal.transfer;

import static java.util.Objects.requireNonNull;

import dev.sieve.internal.os.Buffers;
import dev.sieve.internal.protocol.Lane;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.protocol.ViewFrame;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a block shows to an observer, apart from its public bytes. A worker makes the plain frames from it. */
@SuppressWarnings("ArrayRecordComponent") // Views are passed on, never compared.
record PackedView(long number, List<ViewFrame.Event> events, int[] pieces, byte[] placeholders) {
    /** Replaces each plain lane's public bytes by its payload. The array owns all of them, even after a failure. */
    void encode(BitSet lanes, @Nullable ByteBuf[] payloads, boolean compress) {
        int[] bytes = ViewFrame.bytesByChannel(pieces);
        int total = Arrays.stream(bytes).sum();
        int first = lanes.nextSetBit(Protocol.MAX_CHANNELS);
        boolean alone = lanes.nextSetBit(first + 1) < 0;
        @Nullable ByteBuf[] sources = payloads.clone();
        sources[Lane.CONTROL] = Unpooled.wrappedBuffer(placeholders);
        Arrays.fill(payloads, Protocol.MAX_CHANNELS, Lane.COUNT, null);
        ByteBuf text = Buffers.direct(alone ? 0 : total);
        try {
            for (int lane = first; lane >= 0; lane = lanes.nextSetBit(lane + 1)) {
                int length = bytes[lane - Protocol.MAX_CHANNELS];
                ViewFrame head = lane == first
                        ? new ViewFrame(number, length, events, pieces)
                        : new ViewFrame(number, length, List.of(), new int[0]);
                payloads[lane] = head.startPayload();
            }
            Shuffler.gather(
                    ViewText.byLane(pieces, true), total, sources, alone ? requireNonNull(payloads[first]) : text);
            if (!alone) Shuffler.scatter(ViewText.byLane(pieces, false), text, payloads);
            for (int lane = first; compress && lane >= 0; lane = lanes.nextSetBit(lane + 1)) {
                Compression.shrinkEnd(requireNonNull(payloads[lane]), bytes[lane - Protocol.MAX_CHANNELS]);
            }
        } finally {
            text.release();
            for (int lane = first; lane >= 0; lane = lanes.nextSetBit(lane + 1))
                requireNonNull(sources[lane]).release();
        }
    }
}
