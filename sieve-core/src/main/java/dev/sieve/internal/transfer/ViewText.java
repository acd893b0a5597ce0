package dev.sieve.internal.transfer;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveException;
import dev.sieve.internal.os.Buffers;
import dev.sieve.internal.protocol.Block;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.protocol.Lane;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.protocol.ViewFrame;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts a block of the view together from its plain frames alone. The receiver and a monitor both use it, so they cannot
 * read the same frames differently.
 */
public final class ViewText implements AutoCloseable {
    private final @Nullable ViewFrame[] heads = new ViewFrame[Protocol.MAX_CHANNELS];
    private final @Nullable ByteBuf[] texts = new ByteBuf[Lane.COUNT];
    private final List<ByteBuf> scratch = new ArrayList<>();
    private @Nullable ViewFrame lead;
    private int[] expectedBytes = {};

    /** Adds a channel's frame, whose text stays the caller's. Returns false if the channel has one already. */
    public boolean add(int channel, ViewFrame head, ByteBuf text) throws SieveException {
        if (heads[channel] != null) return false;
        if (!head.events().isEmpty()) {
            if (lead != null) throw Faults.violation("a view has two lists of events");
            lead = head;
            expectedBytes = ViewFrame.bytesByChannel(head.pieces());
        }
        heads[channel] = head;
        texts[Lane.of(false, channel)] = text.slice();
        return true;
    }

    /** Returns the frame with the events, once that has come. */
    public @Nullable ViewFrame lead() {
        return lead;
    }

    public boolean isWhole() {
        for (int channel = 0; channel < expectedBytes.length; channel++) {
            if (expectedBytes[channel] > 0 && heads[channel] == null) return false;
        }
        return lead != null;
    }

    /** Returns the text of a whole block in order, from index 0. It is valid until this is closed. Call it once. */
    public ByteBuf text() throws SieveException {
        ViewFrame first = requireNonNull(lead);
        int total = 0;
        ByteBuf last = null;
        for (int channel = 0; channel < heads.length; channel++) {
            ViewFrame head = heads[channel];
            if (head == null) continue;
            int length = expectedBytes[channel];
            if (head.block() != first.block()
                    || head.textBytes() != length
                    || (length == 0 && head.events().isEmpty()))
                throw Faults.violation("a view does not match its pieces");
            int lane = Lane.of(false, channel);
            ByteBuf text = requireNonNull(texts[lane]);
            if (text.readableBytes() < length) texts[lane] = Compression.expand(text, newScratch(length));
            if (length > 0) last = texts[lane];
            total += length;
        }
        if (last != null && last.readableBytes() == total) return last.slice();
        ByteBuf text = newScratch(total);
        int[] pieces = first.pieces().clone();
        for (int i = 0; i < pieces.length; i++) pieces[i] = inLayout(pieces[i]);
        Shuffler.gather(pieces, total, texts, text);
        return text;
    }

    /** After {@link #text()}, returns the part of it that came in a lane, or null if the lane had no frame. */
    @Nullable
    ByteBuf textOf(int lane) {
        ByteBuf text = texts[lane];
        return text == null ? null : text.slice(0, text.writerIndex());
    }

    /** Returns a view's piece as a layout writes it. */
    static int inLayout(int piece) {
        return Block.piece(Lane.of(false, ViewFrame.channelOf(piece)), ViewFrame.lengthOf(piece));
    }

    private ByteBuf newScratch(int bytes) {
        scratch.add(Buffers.direct(bytes));
        return scratch.get(scratch.size() - 1);
    }

    @Override
    public void close() {
        scratch.forEach(ByteBuf::release);
        scratch.clear();
    }
}
