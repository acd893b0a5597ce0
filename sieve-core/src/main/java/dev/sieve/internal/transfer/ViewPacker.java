package dev.sieve.internal.transfer;

import dev.sieve.internal.mark.Placeholder;
import dev.sieve.internal.protocol.Lane;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.protocol.ViewFrame;
import dev.sieve.internal.protocol.ViewFrame.Event;
import dev.sieve.internal.protocol.ViewFrame.Kind;
import dev.sieve.internal.protocol.ViewState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Follows the {@link Packer}, and notes what the block in hand shows. It never hears of a secret's bytes. */
final class ViewPacker {
    /** A name takes at most three bytes for each of its characters. */
    private static final int BYTES_PER_CHAR = 3;

    private final ViewState session;
    private final boolean names;
    private List<Event> events = new ArrayList<>();
    private int[] pieces = new int[Protocol.MAX_CHANNELS];
    private int pieceCount;
    private byte[] placeholders = new byte[256];
    private int placeholderBytes;
    private int nameBytes;

    /** The text that is in no event yet. */
    private int textBytes;

    /** The length of a placeholder that travels with the next piece. */
    private int waitingBytes;

    ViewPacker(ViewState session, boolean names) {
        this.session = session;
        this.names = names;
    }

    /** A file that starts again is a new document. */
    void begin(OutgoingEntry file) {
        close(file, Kind.CANCEL);
        file.document = session.nextDocument();
        String name = names ? file.entry.name() : "";
        nameBytes += BYTES_PER_CHAR * name.length();
        events.add(new Event(Kind.BEGIN, file.document, name, 0));
    }

    void close(OutgoingEntry entry, Kind how) {
        if (entry.document != 0) events.add(new Event(how, entry.document));
        entry.document = 0;
    }

    /** Says whether the longest placeholder or name might not fit. */
    boolean isFull() {
        return placeholderBytes + nameBytes > ViewFrame.MAX_ADDED_BYTES - Placeholder.MAX_BYTES;
    }

    void addPlaceholder(byte[] placeholder) {
        if (placeholder.length == 0) return;
        if (placeholderBytes + placeholder.length > placeholders.length)
            placeholders = Arrays.copyOf(placeholders, 2 * (placeholderBytes + placeholder.length));
        System.arraycopy(placeholder, 0, placeholders, placeholderBytes, placeholder.length);
        placeholderBytes += placeholder.length;
        waitingBytes += placeholder.length;
    }

    void addPublic(int channel, int length) {
        placeWaiting(channel);
        add(channel, length, false);
    }

    /** Ends a step of content. */
    void endText(OutgoingEntry file, BitSet lanes) {
        if (waitingBytes > 0) placeWaiting(anyPlainLane(lanes) - Protocol.MAX_CHANNELS);
        if (textBytes > 0) events.add(new Event(Kind.TEXT, file.document, "", textBytes));
        textBytes = 0;
    }

    /** Returns the view of the block in hand, and gives the block a plain lane for it. Returns null if it shows nothing. */
    @Nullable
    PackedView take(BitSet lanes) {
        if (events.isEmpty()) return null;
        anyPlainLane(lanes);
        PackedView view = new PackedView(
                session.nextBlock(),
                events,
                Arrays.copyOf(pieces, pieceCount),
                Arrays.copyOf(placeholders, placeholderBytes));
        events = new ArrayList<>();
        pieceCount = 0;
        placeholderBytes = 0;
        nameBytes = 0;
        return view;
    }

    private static int anyPlainLane(BitSet lanes) {
        int lane = Math.max(Lane.of(false, 0), lanes.nextSetBit(Lane.of(false, 0)));
        lanes.set(lane);
        return lane;
    }

    private void placeWaiting(int channel) {
        if (waitingBytes > 0) add(channel, waitingBytes, true);
        waitingBytes = 0;
    }

    private void add(int channel, int length, boolean placeholder) {
        if (pieceCount == pieces.length) pieces = Arrays.copyOf(pieces, 2 * pieceCount);
        pieces[pieceCount++] = ViewFrame.piece(channel, length, placeholder);
        textBytes += length;
    }
}
