package dev.sieve.internal.transfer;

import dev.sieve.internal.protocol.Block;
import dev.sieve.internal.protocol.Lane;
import dev.sieve.internal.protocol.ViewFrame;
import java.util.Arrays;

/**
 * A block's placeholders, which are in its plain frames but not in its files. They go among the layout's pieces, each as
 * the complement of a piece, so that one pass moves the text between the files and the frames.
 */
final class Placeholders {
    static final Placeholders NONE = new Placeholders(new int[0], new byte[0]);

    /** All of them, in order. */
    final byte[] bytes;

    private final int[] view;
    private int nextPiece;
    private int nextByte;

    Placeholders(int[] view, byte[] bytes) {
        this.view = view;
        this.bytes = bytes;
    }

    /** Returns the pieces of the next step, with the placeholders that stand before the public ones. */
    int[] among(int[] layout) {
        if (nextPiece == view.length) return layout;
        int[] all = new int[Math.min(2 * layout.length, layout.length + view.length - nextPiece)];
        int count = 0;
        for (int i = 0; i < layout.length; i++) {
            while (!Lane.isSecure(Block.laneOf(layout[i])) && nextPiece < view.length) {
                int shown = view[nextPiece++];
                if (!ViewFrame.isPlaceholder(shown)) break;
                if (count + layout.length - i == all.length) all = Arrays.copyOf(all, 2 * all.length);
                all[count++] = ~ViewText.inLayout(shown);
            }
            all[count++] = layout[i];
        }
        return Arrays.copyOf(all, count);
    }

    /** Returns those that follow the block's last public piece. */
    int[] rest() {
        int[] all = new int[view.length - nextPiece];
        int count = 0;
        for (int i = nextPiece; i < view.length; i++) {
            if (ViewFrame.isPlaceholder(view[i])) all[count++] = ~ViewText.inLayout(view[i]);
        }
        return Arrays.copyOf(all, count);
    }

    /** Returns where in {@link #bytes} the next placeholder is, and moves past it. */
    int advance(int length) {
        nextByte += length;
        return nextByte - length;
    }
}
