package dev.sieve.internal.transfer;

import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.protocol.ViewFrame;
import io.netty.buffer.ByteBuf;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a block shows to an observer, apart from its public bytes. A worker makes the plain frames from it. */
@SuppressWarnings("ArrayRecordComponent") // Views are passed on, never compared.
record PackedView(long number, List<ViewFrame.Event> events, int[] pieces, byte[] placeholders) {
    /** Puts a payload with its head in each plain lane, and returns how much text each plain channel is to get. */
    int[] startPayloads(BitSet lanes, @Nullable ByteBuf[] payloads) {
        int[] bytes = ViewFrame.bytesByChannel(pieces);
        int first = lanes.nextSetBit(Protocol.MAX_CHANNELS);
        for (int lane = first; lane >= 0; lane = lanes.nextSetBit(lane + 1)) {
            int length = bytes[lane - Protocol.MAX_CHANNELS];
            ViewFrame head = lane == first
                    ? new ViewFrame(number, length, events, pieces)
                    : new ViewFrame(number, length, List.of(), new int[0]);
            payloads[lane] = head.startPayload();
        }
        return bytes;
    }
}
