package dev.sieve.internal.transfer;

import static java.util.Objects.requireNonNull;

import dev.sieve.internal.protocol.Block;
import dev.sieve.internal.protocol.Lane;
import dev.sieve.internal.protocol.Protocol;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/**
 * Moves many short pieces between document order and their channels' frames. It goes through arrays, because each copy
 * between direct buffers has a cost of its own that dwarfs a short piece.
 */
final class Shuffler {
    private static final int MANY_PIECES = 64;
    private static final int SHORT_PIECE_BYTES = 1024;

    private byte[] inOrder = new byte[0];
    private byte[] byLane = new byte[0];

    static boolean suits(int[] pieces, int bytes) {
        return pieces.length >= MANY_PIECES && bytes / pieces.length < SHORT_PIECE_BYTES;
    }

    /** Appends each piece of a text to the frame of its lane. */
    void split(int[] pieces, ByteBuf text, @Nullable ByteBuf[] frames) {
        int[] starts = layOut(pieces);
        int[] next = starts.clone();
        text.getBytes(0, inOrder, 0, starts[Lane.COUNT]);
        int at = 0;
        for (int piece : pieces) {
            int length = Block.lengthOf(piece);
            System.arraycopy(inOrder, at, byLane, next[Block.laneOf(piece)], length);
            next[Block.laneOf(piece)] += length;
            at += length;
        }
        for (int lane = 0; lane < Lane.COUNT; lane++) {
            int length = starts[lane + 1] - starts[lane];
            if (length > 0) requireNonNull(frames[lane]).writeBytes(byLane, starts[lane], length);
        }
    }

    /** The inverse: reads each piece from the frame of its lane, and appends it to a text. */
    void combine(int[] pieces, @Nullable ByteBuf[] frames, ByteBuf text) {
        int[] next = layOut(pieces);
        for (int lane = 0; lane < Lane.COUNT; lane++) {
            int length = next[lane + 1] - next[lane];
            if (length > 0) requireNonNull(frames[lane]).readBytes(byLane, next[lane], length);
        }
        int at = 0;
        for (int piece : pieces) {
            int length = Block.lengthOf(piece);
            System.arraycopy(byLane, next[Block.laneOf(piece)], inOrder, at, length);
            next[Block.laneOf(piece)] += length;
            at += length;
        }
        text.writeBytes(inOrder, 0, at);
    }

    /** Makes room, and returns where each lane's bytes start in {@link #byLane}, then where the last ones end. */
    private int[] layOut(int[] pieces) {
        int[] starts = new int[Lane.COUNT + 1];
        for (int piece : pieces) starts[Block.laneOf(piece) + 1] += Block.lengthOf(piece);
        for (int lane = 0; lane < Lane.COUNT; lane++) starts[lane + 1] += starts[lane];
        if (inOrder.length < starts[Lane.COUNT]) {
            inOrder = new byte[Math.min(Protocol.MAX_BLOCK_BYTES, 2 * starts[Lane.COUNT])];
            byLane = new byte[inOrder.length];
        }
        return starts;
    }
}
