package dev.sieve.internal.transfer;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveException;
import dev.sieve.internal.os.Buffers;
import dev.sieve.internal.protocol.Block;
import dev.sieve.internal.protocol.Lane;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Protocol;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A block whose frames have all arrived and been authenticated. One algorithm restores the order for every split. */
final class BlockReader implements AutoCloseable {
    private final @Nullable ByteBuf[] frames = new ByteBuf[Lane.COUNT];
    private final Shuffler shuffler;
    private @Nullable ByteBuf integrated;

    private BlockReader(Shuffler shuffler) {
        this.shuffler = shuffler;
    }

    static BlockReader receive(Link link, Block block, Meter meter, Shuffler shuffler) throws SieveException {
        int[] bytesByLane = Block.bytesByLane(block.steps());
        BlockReader reader = new BlockReader(shuffler);
        try {
            for (Block.Frame frame : block.frames()) {
                ByteBuf payload = link.receive(frame);
                int length = bytesByLane[frame.lane()];
                reader.frames[frame.lane()] = frame.bytes() < length ? Compression.expand(payload, length) : payload;
            }
        } catch (SieveException | RuntimeException e) {
            reader.close();
            throw e;
        }
        meter.add(bytesByLane);
        return reader;
    }

    /** Returns the bytes of the next content step, valid until the next call, and counts them for their file. */
    ByteBuffer[] integrate(Block.Content step, Tracked file) {
        int[] pieces = step.pieces();
        int total = 0;
        int secure = 0;
        for (int piece : pieces) {
            total += Block.lengthOf(piece);
            if (Lane.isSecure(Block.laneOf(piece))) secure += Block.lengthOf(piece);
        }
        file.count(true, secure);
        file.count(false, total - secure);
        if (pieces.length <= 1 || total / pieces.length >= BlockWriter.LONG_PIECE_BYTES) {
            ByteBuffer[] parts = new ByteBuffer[pieces.length];
            for (int i = 0; i < pieces.length; i++) {
                parts[i] =
                        frameOf(pieces[i]).readSlice(Block.lengthOf(pieces[i])).nioBuffer();
            }
            return parts;
        }
        if (integrated == null) integrated = Buffers.direct(Protocol.MAX_BLOCK_BYTES);
        integrated.clear();
        if (Shuffler.suits(pieces, total)) {
            shuffler.combine(pieces, frames, integrated);
        } else {
            for (int piece : pieces) integrated.writeBytes(frameOf(piece), Block.lengthOf(piece));
        }
        return new ByteBuffer[] {integrated.nioBuffer()};
    }

    private ByteBuf frameOf(int piece) {
        return requireNonNull(frames[Block.laneOf(piece)]);
    }

    @Override
    public void close() {
        for (ByteBuf frame : frames) {
            if (frame != null) frame.release();
        }
        if (integrated != null) integrated.release();
    }
}
