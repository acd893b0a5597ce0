package dev.sieve.internal.transfer;

import static java.util.Objects.requireNonNull;

import dev.sieve.internal.protocol.Block;
import dev.sieve.internal.protocol.Lane;
import io.netty.buffer.ByteBuf;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Moves many short pieces between document order and their channels' frames. It goes through small arrays, because each
 * copy between direct buffers has a cost of its own that dwarfs a short piece.
 */
final class Shuffler {
    private static final int MANY_PIECES = 64;
    private static final int SHORT_PIECE_BYTES = 1024;
    private static final int SLICE_BYTES = 32 * 1024;

    private byte[] inOrder = new byte[0];
    private byte[] byLane = new byte[0];

    /** Where each lane's bytes start in {@link #byLane}, and then where the last ones end. */
    private final int[] starts = new int[Lane.COUNT + 1];

    static boolean suits(int[] pieces, int bytes) {
        return pieces.length >= MANY_PIECES && bytes / pieces.length < SHORT_PIECE_BYTES;
    }

    /** As {@link #split}, for pieces of any length. */
    static void scatter(int[] pieces, ByteBuf text, @Nullable ByteBuf[] frames) {
        if (suits(pieces, text.readableBytes())) new Shuffler().split(pieces, text, frames);
        else
            for (int piece : pieces)
                requireNonNull(frames[Block.laneOf(piece)]).writeBytes(text, Block.lengthOf(piece));
    }

    /** As {@link #combine}, for pieces of any length. */
    static void gather(int[] pieces, int bytes, @Nullable ByteBuf[] frames, ByteBuf text) {
        if (suits(pieces, bytes)) new Shuffler().combine(pieces, frames, text);
        else
            for (int piece : pieces)
                text.writeBytes(requireNonNull(frames[Block.laneOf(piece)]), Block.lengthOf(piece));
    }

    /** Reads a text, and appends each piece of it to the frame of its lane. */
    void split(int[] pieces, ByteBuf text, @Nullable ByteBuf[] frames) {
        for (int from = 0, to; from < pieces.length; from = to) {
            to = layOut(pieces, from);
            text.readBytes(inOrder, 0, starts[Lane.COUNT]);
            int[] next = starts.clone();
            for (int i = from, at = 0; i < to; i++) {
                int length = Block.lengthOf(pieces[i]);
                System.arraycopy(inOrder, at, byLane, next[Block.laneOf(pieces[i])], length);
                next[Block.laneOf(pieces[i])] += length;
                at += length;
            }
            for (int lane = 0; lane < Lane.COUNT; lane++) {
                int length = starts[lane + 1] - starts[lane];
                if (length > 0) requireNonNull(frames[lane]).writeBytes(byLane, starts[lane], length);
            }
        }
    }

    /** Does the inverse: reads each piece from the frame of its lane, and appends it to a text. */
    void combine(int[] pieces, @Nullable ByteBuf[] frames, ByteBuf text) {
        for (int from = 0, to; from < pieces.length; from = to) {
            to = layOut(pieces, from);
            for (int lane = 0; lane < Lane.COUNT; lane++) {
                int length = starts[lane + 1] - starts[lane];
                if (length > 0) requireNonNull(frames[lane]).readBytes(byLane, starts[lane], length);
            }
            int[] next = starts.clone();
            for (int i = from, at = 0; i < to; i++) {
                int length = Block.lengthOf(pieces[i]);
                System.arraycopy(byLane, next[Block.laneOf(pieces[i])], inOrder, at, length);
                next[Block.laneOf(pieces[i])] += length;
                at += length;
            }
            text.writeBytes(inOrder, 0, starts[Lane.COUNT]);
        }
    }

    /** Makes room for the next slice of pieces, and returns the index at which it ends. */
    private int layOut(int[] pieces, int from) {
        Arrays.fill(starts, 0);
        int to = from;
        for (int bytes = 0; to < pieces.length && bytes < SLICE_BYTES; to++) {
            starts[Block.laneOf(pieces[to]) + 1] += Block.lengthOf(pieces[to]);
            bytes += Block.lengthOf(pieces[to]);
        }
        for (int lane = 0; lane < Lane.COUNT; lane++) starts[lane + 1] += starts[lane];
        if (inOrder.length < starts[Lane.COUNT]) {
            inOrder = new byte[starts[Lane.COUNT] + SHORT_PIECE_BYTES];
            byLane = new byte[inOrder.length];
        }
        return to;
    }
}
