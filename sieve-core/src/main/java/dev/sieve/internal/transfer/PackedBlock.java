package dev.sieve.internal.transfer;

import static java.util.Objects.requireNonNull;

import dev.sieve.internal.os.Buffers;
import dev.sieve.internal.protocol.Block;
import dev.sieve.internal.protocol.Lane;
import dev.sieve.internal.protocol.OutgoingMessage;
import dev.sieve.internal.protocol.Protocol;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.CompositeByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.util.ReferenceCountUtil;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A block's layout with its content in document order. The packer fills it, and then a worker encodes it. */
final class PackedBlock {
    final List<Block.Step> steps = new ArrayList<>();

    /** The bytes of each content step. */
    final List<ByteBuf> contents = new ArrayList<>();

    final int[] bytesByLane = new int[Lane.COUNT];

    /** The lanes that carry a frame. */
    final BitSet lanes;

    /** Whether public text lies among the secrets, because it has no plain channel. */
    boolean mixed;

    /** What it shows in an inspected session. */
    @Nullable
    PackedView view;

    private final boolean commit;

    PackedBlock(BitSet lanes, boolean commit) {
        this.lanes = lanes;
        this.commit = commit;
    }

    /** Gathers the pieces into one frame for each lane, adds the frames to the message, and releases the content. */
    OutgoingMessage encode(OutgoingMessage message, SendOptions options) {
        @Nullable ByteBuf[] payloads = new ByteBuf[Lane.COUNT];
        try {
            int[] viewBytes = view == null ? null : view.startPayloads(lanes, payloads);
            gather(payloads);
            for (int lane = lanes.nextSetBit(0); lane >= 0; lane = lanes.nextSetBit(lane + 1)) {
                ByteBuf payload = requireNonNull(payloads[lane]);
                // Each frame is compressed alone, and never with both secrets and public text in it.
                boolean compress =
                        Lane.isSecure(lane) ? options.rules().compressSecure() && !mixed : options.compress();
                if (compress && viewBytes != null && !Lane.isSecure(lane))
                    Compression.shrinkEnd(payload, viewBytes[lane - Protocol.MAX_CHANNELS]);
                else if (compress && payload.isReadable()) payload = Compression.shrink(lane, payload);
                payloads[lane] = null;
                message.addFrame(lane, payload);
            }
            message.finishBlock(steps, commit);
            return message;
        } catch (RuntimeException | Error e) {
            for (ByteBuf payload : payloads) ReferenceCountUtil.release(payload);
            message.release();
            throw e;
        } finally {
            release();
        }
    }

    void release() {
        for (ByteBuf content : contents) content.release();
        contents.clear();
    }

    private void gather(@Nullable ByteBuf[] payloads) {
        int pieces = 0;
        for (Block.Step step : steps) {
            if (step instanceof Block.Content content) pieces += content.pieces().length;
        }
        for (int lane = lanes.nextSetBit(0); lane >= 0; lane = lanes.nextSetBit(lane + 1)) {
            if (payloads[lane] != null) continue;
            int length = bytesByLane[lane];
            // A plain frame is always copied, so that it leaves in one system call and not in one for each part.
            boolean byReference = Lane.isSecure(lane) && pieces == 1 && length == Protocol.MAX_BLOCK_BYTES;
            payloads[lane] = byReference
                    ? Buffers.POOL.compositeDirectBuffer(Integer.MAX_VALUE)
                    : OutgoingMessage.newPayload(lane, length);
        }
        Placeholders placeholders =
                view == null ? Placeholders.NONE : new Placeholders(view.pieces(), view.placeholders());
        Shuffler shuffler = new Shuffler(placeholders);
        Iterator<ByteBuf> sources = contents.iterator();
        for (Block.Step step : steps) {
            if (!(step instanceof Block.Content content)) continue;
            ByteBuf source = sources.next();
            int[] all = placeholders.among(content.pieces());
            if (Shuffler.suits(all, source.capacity())) shuffler.split(all, source, payloads);
            else split(all, source, placeholders, payloads);
        }
        if (view != null) split(placeholders.rest(), Unpooled.EMPTY_BUFFER, placeholders, payloads);
    }

    private static void split(int[] pieces, ByteBuf source, Placeholders placeholders, @Nullable ByteBuf[] payloads) {
        int at = 0;
        for (int piece : pieces) {
            if (piece < 0) {
                int length = Block.lengthOf(~piece);
                requireNonNull(payloads[Block.laneOf(~piece)])
                        .writeBytes(placeholders.bytes, placeholders.advance(length), length);
                continue;
            }
            ByteBuf payload = requireNonNull(payloads[Block.laneOf(piece)]);
            int length = Block.lengthOf(piece);
            if (payload instanceof CompositeByteBuf parts)
                parts.addComponent(true, source.slice(at, length).retain());
            else payload.writeBytes(source, at, length);
            at += length;
        }
    }
}
