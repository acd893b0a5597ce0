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

    /** How much of the slice in hand is text, and not placeholders. */
    private int textBytes;

    private final Placeholders placeholders;

    Shuffler(Placeholders placeholders) {
        this.placeholders = placeholders;
    }

    static boolean suits(int[] pieces, int bytes) {
        return pieces.length >= MANY_PIECES && bytes / pieces.length < SHORT_PIECE_BYTES;
    }

    /** As {@link #combine}, for pieces of any length. */
    static void gather(int[] pieces, int bytes, @Nullable ByteBuf[] frames, ByteBuf text) {
        if (suits(pieces, bytes)) new Shuffler(Placeholders.NONE).combine(pieces, frames, text);
        else
            for (int piece : pieces)
                text.writeBytes(requireNonNull(frames[Block.laneOf(piece)]), Block.lengthOf(piece));
    }

    /** Reads a text, and appends each piece of it to the frame of its lane. */
    void split(int[] pieces, ByteBuf text, @Nullable ByteBuf[] frames) {
        for (int from = 0, to; from < pieces.length; from = to) {
            to = layOut(pieces, from);
            text.readBytes(inOrder, 0, textBytes);
            int[] next = starts.clone();
            for (int i = from, at = 0; i < to; i++) {
                int piece = pieces[i] < 0 ? ~pieces[i] : pieces[i];
                int length = Block.lengthOf(piece);
                int lane = Block.laneOf(piece);
                if (pieces[i] < 0) {
                    System.arraycopy(placeholders.bytes, placeholders.advance(length), byLane, next[lane], length);
                } else {
                    System.arraycopy(inOrder, at, byLane, next[lane], length);
                    at += length;
                }
                next[lane] += length;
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
                int piece = pieces[i] < 0 ? ~pieces[i] : pieces[i];
                int length = Block.lengthOf(piece);
                int lane = Block.laneOf(piece);
                if (pieces[i] < 0) {
                    System.arraycopy(byLane, next[lane], placeholders.bytes, placeholders.advance(length), length);
                } else {
                    System.arraycopy(byLane, next[lane], inOrder, at, length);
                    at += length;
                }
                next[lane] += length;
            }
            text.writeBytes(inOrder, 0, textBytes);
        }
    }

    /** Makes room for the next slice of pieces, and returns the index at which it ends. */
    private int layOut(int[] pieces, int from) {
        Arrays.fill(starts, 0);
        textBytes = 0;
        int to = from;
        for (int bytes = 0; to < pieces.length && bytes < SLICE_BYTES; to++) {
            int piece = pieces[to] < 0 ? ~pieces[to] : pieces[to];
            starts[Block.laneOf(piece) + 1] += Block.lengthOf(piece);
            bytes += Block.lengthOf(piece);
            if (pieces[to] >= 0) textBytes += Block.lengthOf(piece);
        }
        for (int lane = 0; lane < Lane.COUNT; lane++) starts[lane + 1] += starts[lane];
        if (inOrder.length < starts[Lane.COUNT]) {
            inOrder = new byte[starts[Lane.COUNT] + SHORT_PIECE_BYTES];
            byLane = new byte[inOrder.length];
        }
        return to;
    }
}
