package dev.sieve.internal.transfer;

import dev.sieve.SieveException;
import dev.sieve.internal.os.Sha256;
import dev.sieve.internal.protocol.Block;
import dev.sieve.internal.protocol.Lane;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.protocol.ViewFrame;
import dev.sieve.internal.protocol.ViewFrame.Event;
import dev.sieve.internal.protocol.ViewFrame.Kind;
import dev.sieve.internal.protocol.ViewState;
import io.netty.buffer.ByteBuf;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * Holds the view to the layout before a block is written: every file is one document from its first byte, with the same
 * public pieces in the same order, and a placeholder wherever anything else lies between them. It takes the blocks in
 * order, on one worker at a time.
 */
final class ViewCheck {
    private static final int SLICE_BYTES = 32 * 1024;

    /** A document that has begun and not ended. */
    private static final class Open {
        final Sha256 digest = Sha256.fastest();

        /** Whether a secret or a hole has passed that has no placeholder yet. */
        boolean owesPlaceholder;
    }

    private final ViewState session;
    private final boolean digests;
    private final Map<IncomingEntry, Open> open = new HashMap<>();
    private final byte[] slice = new byte[SLICE_BYTES];

    // The block in hand.
    private Iterator<Event> events = List.<Event>of().iterator();
    private int[] pieces = {};
    private int nextPiece;

    /** With {@code digests}, each entry is given the digest of its view. */
    ViewCheck(ViewState session, boolean digests) {
        this.session = session;
        this.digests = digests;
    }

    static SieveException dishonest(String what) {
        return new SieveException(
                SieveException.Kind.INTEGRITY,
                "the view on the plain channels does not show what was sent (" + what
                        + "); check that the sender runs a released version of sieve");
    }

    void check(List<ReceivedBlock.Action> actions, ViewFrame lead, ByteBuf text) throws SieveException {
        events = lead.events().iterator();
        pieces = lead.pieces();
        nextPiece = 0;
        if (events.hasNext() && lead.block() != session.nextBlock()) throw dishonest("a block is out of order");
        for (ReceivedBlock.Action action : actions) {
            Block.Step step = action.step();
            IncomingEntry entry = action.entry();
            Open document = open.get(entry);
            if (step instanceof Block.Begin begin && begin.keptBytes() == 0) {
                if (document != null) expect(Kind.CANCEL, entry);
                entry.document = session.nextDocument();
                String name = expect(Kind.BEGIN, entry).name();
                if (!name.isEmpty() && !name.equals(entry.entry.name())) throw dishonest("it has another name");
                open.put(entry, new Open());
            } else if (step instanceof Block.Content content && document != null) {
                checkContent(content, entry, document, text);
            } else if (!(step instanceof Block.End || step instanceof Block.Cancel)) {
                throw dishonest("content is taken from what the receiver holds");
            } else if (document != null) {
                close(entry, document, step instanceof Block.End);
            }
        }
        if (events.hasNext() || nextPiece < pieces.length) throw dishonest("it shows more than was sent");
    }

    private void checkContent(Block.Content step, IncomingEntry entry, Open document, ByteBuf text)
            throws SieveException {
        document.owesPlaceholder |= step.holeBytes() > 0;
        int bytes = 0;
        for (int piece : step.pieces()) {
            if (Lane.isSecure(Block.laneOf(piece))) {
                document.owesPlaceholder = true;
                continue;
            }
            bytes += takePlaceholder(document) + Block.lengthOf(piece);
            int shown = ViewFrame.piece(Block.laneOf(piece) - Protocol.MAX_CHANNELS, Block.lengthOf(piece), false);
            if (nextPiece == pieces.length || pieces[nextPiece++] != shown) throw dishonest("its pieces differ");
        }
        // An empty step carries the placeholder of the secret that ends a document.
        if (step.pieces().length == 0 && step.holeBytes() == 0) bytes += takePlaceholder(document);
        if (bytes > 0 && expect(Kind.TEXT, entry).bytes() != bytes) throw dishonest("text is in another document");
        for (int left = bytes; digests && left > 0; left -= SLICE_BYTES) {
            text.readBytes(slice, 0, Math.min(left, SLICE_BYTES));
            document.digest.update(slice, Math.min(left, SLICE_BYTES));
        }
    }

    private int takePlaceholder(Open document) throws SieveException {
        if (!document.owesPlaceholder) return 0;
        if (nextPiece == pieces.length || !ViewFrame.isPlaceholder(pieces[nextPiece]))
            throw dishonest("a secret has no placeholder");
        document.owesPlaceholder = false;
        return ViewFrame.lengthOf(pieces[nextPiece++]);
    }

    private void close(IncomingEntry entry, Open document, boolean whole) throws SieveException {
        expect(whole ? Kind.END : Kind.CANCEL, entry);
        if (whole && document.owesPlaceholder) throw dishonest("a secret has no placeholder");
        if (whole && digests) entry.clearSha256 = HexFormat.of().formatHex(document.digest.digest(new byte[0]));
        open.remove(entry);
    }

    private Event expect(Kind kind, IncomingEntry entry) throws SieveException {
        Event event = events.hasNext() ? events.next() : null;
        if (event == null || event.kind() != kind || event.document() != entry.document)
            throw dishonest("its documents differ");
        return event;
    }
}
