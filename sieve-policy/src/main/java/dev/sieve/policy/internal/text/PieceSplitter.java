package dev.sieve.policy.internal.text;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Collects text and cuts it into {@link Piece}s. They share large arrays, used again once they are released. */
public final class PieceSplitter {
    private static final int SLAB_BYTES = 2 * Limits.MIB;
    private static final int BEHIND_BYTES = Limits.REACH_BYTES + Limits.VALUE_BYTES;
    private static final int AHEAD_BYTES = 2 * Limits.LINE_BYTES;

    private byte[] slab = new byte[0];
    /** The array of the piece that was last released, and one that no piece needs any more. */
    private byte[] released = slab;

    private byte[] spare = slab;
    private int from;
    private int filled;
    private long offset;
    private boolean inLine;
    private boolean ended;
    private boolean done;

    /** Takes as much as there is room for. {@link #next()} makes room. */
    public void add(ByteBuffer text) {
        if (filled == slab.length) {
            int dropped = Math.max(0, from - BEHIND_BYTES);
            int size = (int) Math.min(SLAB_BYTES, 4L * slab.length + text.remaining());
            byte[] next = spare.length == size ? spare : new byte[size];
            spare = new byte[0];
            System.arraycopy(slab, dropped, next, 0, filled - dropped);
            slab = next;
            from -= dropped;
            filled -= dropped;
        }
        int length = Math.min(text.remaining(), slab.length - filled);
        text.get(slab, filled, length);
        filled += length;
    }

    /** Takes back each piece, in order, once no thread will read it again. */
    public void release(Piece piece) {
        if (piece.text.bytes != released) spare = released;
        released = piece.text.bytes;
    }

    public void end() {
        ended = true;
    }

    /** Returns the next piece, or null if there is not enough text for one. */
    public @Nullable Piece next() {
        if (done || (!ended && filled - from <= AHEAD_BYTES)) return null;
        Text text = new Text(slab, Math.max(0, from - BEHIND_BYTES), Math.min(filled, from + AHEAD_BYTES));
        int to = filled - from <= Limits.LINE_BYTES ? filled : cut(text, from + Limits.LINE_BYTES);
        return take(text, to);
    }

    /**
     * Once {@link #next()} has no more, returns a piece of the text that waits, with less after it than a piece is promised.
     * It leaves an unfinished line, or only the end of one that is long. Returns null if that leaves nothing.
     */
    public @Nullable Piece nextEarly() {
        Text text = new Text(slab, Math.max(0, from - BEHIND_BYTES), filled);
        // A carriage return at the very end may yet get its line feed.
        int to = text.part(from, filled).lineStart(text.at(filled - 1) == '\r' ? filled - 1 : filled);
        if (filled - to > 2 * Limits.REACH_BYTES) to = characterStart(text, filled - Limits.REACH_BYTES);
        return to > from ? take(text, to) : null;
    }

    private Piece take(Text text, int to) {
        Piece piece = new Piece(text, from, to, offset, inLine, ended && text.to == filled);
        offset += to - from;
        from = to;
        inLine = piece.endsInLine;
        done = piece.isLast();
        return piece;
    }

    /** Returns the text that is in no piece yet. It stays here. */
    public Piece rest() {
        return new Piece(new Text(slab, Math.max(0, from - BEHIND_BYTES), filled), from, filled, offset, inLine, false);
    }

    private int cut(Text text, int latest) {
        int lineStart = text.part(from, latest).lineStart(latest);
        if (lineStart > from) return text.afterNewline(lineStart - 1);
        return characterStart(text, latest);
    }

    private static int characterStart(Text text, int latest) {
        int at = latest;
        while (at > latest - 3 && (text.at(at) & 0xc0) == 0x80) at--;
        return at;
    }
}
