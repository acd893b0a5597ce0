package dev.sieve.internal.protocol;

import dev.sieve.SieveException;
import io.netty.buffer.ByteBuf;
import java.util.List;
import java.util.Set;

/**
 * The head of a plain frame in an inspected session. The frame's text follows it. One frame of a block has the block's
 * events and pieces, and the others have none.
 *
 * <pre>
 * payload = magic | u32 length of the head | head | text, or Zstandard if that is shorter
 * head    = num block | num text bytes | list(event) | list(num) pieces
 * event   = num kind | num document [ | name, for a begin ] [ | num bytes, for text ]
 * piece   = (length * 2 + is placeholder) * 64 + plain channel
 * </pre>
 *
 * @param pieces the block's text in order, each from the front of its channel's frame; the text events share it out
 */
@SuppressWarnings("ArrayRecordComponent") // Frames are passed on, never compared.
public record ViewFrame(long block, int textBytes, List<Event> events, int[] pieces) {
    /** A block's placeholders and names together. */
    public static final int MAX_ADDED_BYTES = 256 * 1024;

    public static final int MAX_TEXT_BYTES = Protocol.MAX_BLOCK_BYTES + MAX_ADDED_BYTES;

    /** The rest is for the events and pieces. */
    public static final int MAX_PAYLOAD_BYTES = MAX_TEXT_BYTES + 256 * 1024;

    /** No UTF-8 text starts with these bytes: 0x89, "VW" and a version. */
    public static final int MAGIC = 0x89565701;

    private static final int MAX_EVENTS = 2 * Protocol.MAX_BLOCK_STEPS;
    private static final int MAX_PIECES = 2 * Protocol.MAX_BLOCK_PIECES + Protocol.MAX_BLOCK_STEPS;
    private static final int CHANNEL_BITS = 6;
    private static final List<Kind> KINDS = List.of(Kind.values());

    /** What can happen to a document. */
    public enum Kind {
        BEGIN,
        TEXT,
        END,
        CANCEL
    }

    /** Only a begin can have a name, and only text has bytes. */
    public record Event(Kind kind, long document, String name, int bytes) {
        public Event(Kind kind, long document) {
            this(kind, document, "", 0);
        }
    }

    public static int piece(int channel, int length, boolean placeholder) {
        return ((2 * length + (placeholder ? 1 : 0)) << CHANNEL_BITS) | channel;
    }

    public static int channelOf(int piece) {
        return piece & (Protocol.MAX_CHANNELS - 1);
    }

    public static int lengthOf(int piece) {
        return piece >>> (CHANNEL_BITS + 1);
    }

    public static boolean isPlaceholder(int piece) {
        return (piece & Protocol.MAX_CHANNELS) != 0;
    }

    /** Returns, for each plain channel, the length of its pieces. */
    public static int[] bytesByChannel(int[] pieces) {
        int[] bytes = new int[Protocol.MAX_CHANNELS];
        for (int piece : pieces) bytes[channelOf(piece)] += lengthOf(piece);
        return bytes;
    }

    /** Reads the head of a payload, and leaves the text. */
    public static ViewFrame read(ByteBuf payload) throws SieveException {
        if (payload.readableBytes() < 2 * Integer.BYTES || payload.readInt() != MAGIC)
            throw Faults.violation("a plain frame has no view");
        int length = payload.readInt();
        if (length < 0 || length > payload.readableBytes()) throw Faults.violation("a view's head is cut short");
        byte[] head = new byte[length];
        payload.readBytes(head);
        WireReader in = new WireReader(head, Set.of());
        long block = in.number("block", Protocol.MAX_FILE_BYTES);
        int textBytes = in.count("text", MAX_TEXT_BYTES);
        List<Event> events = in.list("events", MAX_EVENTS, ViewFrame::readEvent);
        int[] pieces = new int[in.count("pieces", Math.min(length, MAX_PIECES))];
        int total = 0;
        for (int i = 0; i < pieces.length; i++) {
            pieces[i] = in.count("piece", piece(Protocol.MAX_CHANNELS - 1, MAX_TEXT_BYTES - total, true));
            if (lengthOf(pieces[i]) == 0) throw Faults.violation("an empty piece");
            total += lengthOf(pieces[i]);
        }
        in.expectEnd();
        long shared = 0;
        for (Event event : events) shared += event.bytes();
        if (shared != total || payload.readableBytes() > textBytes)
            throw Faults.violation("a view does not match its pieces");
        return new ViewFrame(block, textBytes, events, pieces);
    }

    private static Event readEvent(WireReader in) throws SieveException {
        Kind kind = in.choice("kind of event", KINDS);
        long document = in.number("document", Protocol.MAX_FILE_BYTES);
        String name = kind == Kind.BEGIN ? in.name("name") : "";
        return new Event(kind, document, name, kind == Kind.TEXT ? in.count("bytes", MAX_TEXT_BYTES) : 0);
    }

    /** Returns a payload for {@link OutgoingMessage#addFrame} that holds this head, and has room for the text. */
    public ByteBuf startPayload() {
        WireWriter out = new WireWriter(Set.of());
        out.number(block).number(textBytes).number(events.size());
        for (Event event : events) {
            out.choice(event.kind(), KINDS).number(event.document());
            if (event.kind() == Kind.BEGIN) out.name(event.name());
            if (event.kind() == Kind.TEXT) out.number(event.bytes());
        }
        out.number(pieces.length);
        for (int piece : pieces) out.number(piece);
        ByteBuf payload = Framing.beginPlain(2 * Integer.BYTES + out.length() + textBytes);
        return out.appendTo(payload.writeInt(MAGIC).writeInt(out.length()));
    }
}
