package dev.sieve.internal.transfer;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveException;
import dev.sieve.internal.mark.Placeholder;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.protocol.Lane;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.protocol.ViewFrame;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The view in a block's plain frames. The public bytes that are stored come out of it, and from nowhere else. */
final class ReceivedView implements AutoCloseable {
    private static final int REMEMBERED_PLACEHOLDERS = 64;

    private final ViewCheck views;
    private final ViewText frames = new ViewText();
    private ViewFrame lead = new ViewFrame(0, 0, List.of(), new int[0]);
    private ByteBuf text = Unpooled.EMPTY_BUFFER;
    private boolean any;
    private boolean placeholdersAreValid;

    ReceivedView(ViewCheck views) {
        this.views = views;
    }

    /** Takes a verified payload. An empty one only shows that no frame is missing. */
    void add(int lane, ByteBuf payload) throws SieveException {
        if (!payload.isReadable()) return;
        frames.add(lane - Protocol.MAX_CHANNELS, ViewFrame.read(payload), payload);
        any = true;
    }

    /** Makes the view's text the payloads of the plain lanes, and returns room for the placeholders that are in it. */
    Placeholders extract(int[] bytesByLane, @Nullable ByteBuf[] payloads) throws SieveException {
        if (any) {
            if (!frames.isWhole()) throw Faults.violation("a frame of a view is missing");
            lead = requireNonNull(frames.lead());
            text = frames.text();
        }
        int[] shown = new int[Lane.COUNT];
        int placeholderBytes = 0;
        for (int piece : lead.pieces()) {
            if (ViewFrame.isPlaceholder(piece)) placeholderBytes += ViewFrame.lengthOf(piece);
            else shown[Lane.of(false, ViewFrame.channelOf(piece))] += ViewFrame.lengthOf(piece);
        }
        if (!Arrays.equals(shown, Protocol.MAX_CHANNELS, Lane.COUNT, bytesByLane, Protocol.MAX_CHANNELS, Lane.COUNT))
            throw ViewCheck.dishonest("its text is not the public content");
        for (int lane = Protocol.MAX_CHANNELS; lane < Lane.COUNT; lane++) payloads[lane] = frames.textOf(lane);
        return new Placeholders(lead.pieces(), new byte[placeholderBytes]);
    }

    /** A document has few kinds of placeholder, so only the first of a length is parsed. */
    void notePlaceholders(byte[] placeholders) {
        byte[][] valid = new byte[REMEMBERED_PLACEHOLDERS][];
        int at = 0;
        for (int piece : lead.pieces()) {
            if (!ViewFrame.isPlaceholder(piece)) continue;
            int length = ViewFrame.lengthOf(piece);
            byte[] known = valid[length % valid.length];
            if (known == null || !Arrays.equals(known, 0, known.length, placeholders, at, at + length)) {
                known = Arrays.copyOfRange(placeholders, at, at + length);
                if (!Placeholder.isValid(known)) return;
                valid[length % valid.length] = known;
            }
            at += length;
        }
        placeholdersAreValid = true;
    }

    /** Runs in the order of the blocks. Only if the pieces agree were the placeholders taken from the right places. */
    void checkAgainst(List<ReceivedBlock.Action> actions) throws SieveException {
        views.check(actions, lead, text.slice());
        if (!placeholdersAreValid) throw ViewCheck.dishonest("a placeholder holds other text");
    }

    @Override
    public void close() {
        frames.close();
    }
}
