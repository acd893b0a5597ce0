package dev.sieve.internal.protocol;

import dev.sieve.SieveException;
import dev.sieve.Split;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** One message of each kind, as seeds. */
public final class Samples {
    public static final Attributes ATTRIBUTES = new Attributes(0644, Instant.EPOCH);

    /** All but the view, which changes what a plain frame holds. */
    public static final Set<Feature> FEATURES = Set.copyOf(EnumSet.complementOf(EnumSet.of(Feature.VIEW)));

    private Samples() {}

    public static List<Message> messages() {
        byte[] id = new byte[Protocol.SESSION_ID_BYTES];
        return List.of(
                new Greeting.Hello(1, 1, Set.of(Feature.CLEAR)),
                new Greeting.Hello(1, 1, Set.of(Feature.ATTEMPTS), new Attempt("ab".repeat(16), 300)),
                new Greeting.Welcome(1, Set.of(), id, new SessionSecret(new byte[SessionSecret.BYTES]), "host", 7483),
                new Greeting.Join(id, 1),
                Signal.Empty.JOINED,
                new Signal.Credit(300),
                new Signal.Ping(1, 64),
                new Signal.RoundTrip(false, 5),
                new Signal.HeldUp(1),
                new Declaration("tags", "", false, true),
                new Signal.Channels(4, 2),
                Signal.Empty.SWITCH,
                new Signal.Waiting("why"),
                new Request.Put("folder", true, false),
                new Request.Get(
                        List.of("a/"),
                        List.of("b"),
                        List.of("*.c"),
                        true,
                        false,
                        true,
                        Split.BSS,
                        2,
                        1,
                        9,
                        SenderRules.NONE),
                new Offer(List.of(new Entry(Entry.Kind.LINK, "caf\u00e9", 0, ATTRIBUTES, "b"))),
                new Block(List.of(), List.of(new Block.Begin(0, 0), new Block.End(0, 0, ATTRIBUTES)), true),
                Report.note("a note"),
                new Gap("a"),
                new Notices(List.of(new Notices.Notice(Notices.Kind.CHANGED, "a", ">f+++++++++"))),
                new DeltaMessage.Chunks(1, new long[] {7}),
                new DeltaMessage.Held(1, BitSet.valueOf(new long[] {1})),
                new DeltaMessage.Checked(1, true),
                new Answers(List.of(Verdict.STORED, new Answers.Wanted(5, 8, List.of(new byte[32]), false))),
                new Results(List.of(new Results.Result(1, Verdict.UNCHANGED))),
                new Signal.Abort(SieveException.Kind.REFUSED, "why"));
    }

    /** Returns a message as it lies on a TLS channel. */
    public static byte[] frame(Message message) {
        ByteBuf frame = Framing.encode(message, FEATURES);
        byte[] bytes = ByteBufUtil.getBytes(frame);
        frame.release();
        return bytes;
    }

    /** Returns a message's type and its body, with no length and no padding. */
    public static byte[] bare(Message message) {
        byte[] frame = frame(message);
        int length = ByteBuffer.wrap(frame).getInt(1);
        return ByteBuffer.allocate(1 + length)
                .put(frame[0])
                .put(frame, Framing.SECURE_HEADER_BYTES, length)
                .array();
    }

    /** The inverse of {@link #bare}. */
    public static Message read(byte[] bare) throws SieveException {
        if (bare.length == 0) throw Faults.violation("no type");
        return FrameType.of(bare[0]).read(Arrays.copyOfRange(bare, 1, bare.length), FEATURES);
    }
}
