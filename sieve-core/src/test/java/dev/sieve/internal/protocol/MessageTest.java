package dev.sieve.internal.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sieve.Delta;
import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.Split;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class MessageTest {
    private static final Attributes ATTRIBUTES = new Attributes(0640, Instant.parse("1969-07-20T20:17:40.000000123Z"));

    static List<Message> messages() {
        byte[] id = "sixteen bytes id".getBytes(US_ASCII);
        byte[] digest = "a digest of just thirty-two byte".getBytes(US_ASCII);
        Verdict full = new Verdict(FileResult.Outcome.NO_SPACE, "the disk is full");
        return List.of(
                new Greeting.Hello(1, 300, Set.of(Feature.CLEAR, Feature.ATTEMPTS), new Attempt("ab".repeat(16), 300)),
                new Greeting.Welcome(1, Set.of(Feature.FAST_AES), id, new SessionSecret(digest), "host", 65_535),
                new Greeting.Join(id, 63),
                Signal.Empty.JOINED,
                new Signal.Ping(300, 64),
                new Signal.RoundTrip(true, 1L << 50),
                new Signal.HeldUp(127),
                new Declaration("policy", "ab".repeat(32), true, false),
                new Signal.Channels(9, 0),
                new Greeting.Join(id, 0, true),
                Signal.Empty.SWITCH,
                Signal.Empty.SWITCHED,
                Signal.Empty.DONE,
                new Signal.Credit(Integer.MAX_VALUE),
                new Signal.Waiting("why"),
                new Signal.Abort(SieveException.Kind.INTEGRITY, "why"),
                new Request.Put(
                        "in/böx",
                        true,
                        false,
                        new MirrorRules(MirrorRules.Deletion.EVERYWHERE, List.of("*.o"), ".age", 7, true, 2, true)),
                new Gap("a/b"),
                new Notices(List.of(new Notices.Notice(Notices.Kind.DELETED, "a/b", "/"))),
                new DeltaMessage.Chunks(3, new long[] {-1, 5}),
                new DeltaMessage.Held(3, BitSet.valueOf(new long[] {6})),
                new DeltaMessage.Checked(3, true),
                new Request.Get(
                        List.of("a", "b"),
                        List.of("c"),
                        List.of("*.o"),
                        true,
                        false,
                        true,
                        Split.BSS,
                        64,
                        0,
                        9,
                        new SenderRules(Delta.AUTO, true, true)),
                new Offer(List.of(
                        new Entry(Entry.Kind.FILE, "a/😀", Protocol.MAX_FILE_BYTES, ATTRIBUTES, "", digest),
                        new Entry(Entry.Kind.LINK, "b", 0, ATTRIBUTES, "../c"))),
                new Block(
                        List.of(new Block.Frame(0, 7), new Block.Frame(127, 300)),
                        List.of(
                                new Block.Begin(5, 1L << 40),
                                new Block.Content(5, 4096, new int[] {Block.piece(127, 300), Block.piece(0, 7)}),
                                new Block.StartDelta(5),
                                new Block.Copy(5, 9, 70_000),
                                new Block.Check(5, digest),
                                new Block.End(5, 1L << 41, ATTRIBUTES),
                                new Block.Cancel(6)),
                        true),
                new Report("name", full),
                new Answers(List.of(
                        Verdict.UNCHANGED,
                        Answers.Wanted.WHOLE,
                        new Answers.Wanted(3, 2, List.of(digest, digest), true))),
                new Results(List.of(new Results.Result(0, Verdict.STORED), new Results.Result(Long.MAX_VALUE, full))));
    }

    @Test
    void everyTypeHasAnExample() {
        assertThat(messages().stream().map(Message::type))
                .containsExactlyInAnyOrderElementsOf(EnumSet.complementOf(EnumSet.of(FrameType.DATA)));
    }

    @ParameterizedTest
    @MethodSource("messages")
    void comesBackAsItWasWritten(Message message) throws SieveException {
        assertThat(message.type().read(body(message), Samples.FEATURES))
                .usingRecursiveComparison()
                .isEqualTo(message);
    }

    @ParameterizedTest
    @MethodSource("messages")
    void everyTruncationIsRefusedAndOnlyAHelloMayBeExtended(Message message) throws SieveException {
        byte[] body = body(message);
        for (int keep = 0; keep <= body.length + 1; keep++) {
            byte[] changed = Arrays.copyOf(body, keep);
            if (keep == body.length || (keep > body.length && message instanceof Greeting.Hello)) {
                assertThat(message.type().read(changed, Samples.FEATURES).type())
                        .isEqualTo(message.type());
            } else {
                assertThatThrownBy(() -> message.type().read(changed, Samples.FEATURES), "kept %d bytes", keep)
                        .isInstanceOf(SieveException.class);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("messages")
    void aChangedByteGivesAMessageOrAViolationAndNeverACrash(Message message) {
        byte[] body = body(message);
        for (int at = 0; at < body.length; at++) {
            for (int value : new int[] {0, 1, 0x7f, 0x80, 0xff}) {
                byte[] changed = body.clone();
                changed[at] = (byte) value;
                try {
                    assertThat(message.type().read(changed, Samples.FEATURES).type())
                            .isEqualTo(message.type());
                } catch (SieveException refused) {
                    assertThat(refused).hasMessageContaining("broke the protocol");
                }
            }
        }
    }

    static Stream<Arguments> impossibleLayouts() {
        int most = Protocol.MAX_BLOCK_BYTES;
        return Stream.of(
                layout("has no frame", List.of(), Block.piece(0, 1)),
                layout("does not match", List.of(new Block.Frame(64, 2)), Block.piece(64, 1)),
                // A short frame means compression, which the first release never applies to a secret.
                layout("does not match", List.of(new Block.Frame(0, 1)), Block.piece(0, 2)),
                layout("out of order", List.of(new Block.Frame(1, 0), new Block.Frame(1, 0))),
                layout("empty piece", List.of(), Block.piece(0, 0)),
                layout("piece is over", List.of(), Block.piece(0, most), Block.piece(1, 1)));
    }

    @ParameterizedTest
    @MethodSource("impossibleLayouts")
    void aLayoutMustAgreeWithItsFrames(String fault, Block block) {
        assertThatThrownBy(() -> FrameType.BLOCK.read(body(block), Set.of())).hasMessageContaining(fault);
    }

    private static Arguments layout(String fault, List<Block.Frame> frames, int... pieces) {
        return Arguments.of(fault, new Block(frames, List.of(new Block.Content(0, 0, pieces)), false));
    }

    private static byte[] body(Message message) {
        ByteBuf frame = Framing.encode(message, Samples.FEATURES);
        try {
            return ByteBufUtil.getBytes(frame, Framing.SECURE_HEADER_BYTES, frame.getInt(1));
        } finally {
            frame.release();
        }
    }
}
